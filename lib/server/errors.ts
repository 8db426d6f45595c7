import { isDatabaseAway } from "@/db/database";
import { isProblem, Problem } from "@/lib/contract/problem";
import { runtime } from "./runtime";

/** For the log. Drizzle puts a query's values, and so agents' text, in its message; the cause has only the fault. */
export function describeError(error: unknown): { error: string; stack?: string } {
  if (!(error instanceof Error)) return { error: String(error) };
  if (error.cause instanceof Error) return describeError(error.cause);
  return { error: error.message || error.name, stack: error.stack };
}

export function toProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  runtime().log.error(describeError(error), "request failed");
  return isDatabaseAway(error)
    ? new Problem("database_away", "The database cannot be reached. Send the same request again shortly.")
    : new Problem("internal", "Holdpoint failed to handle this request. The server's log has the cause.");
}
