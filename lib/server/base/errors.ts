import { isDatabaseAway, isDiskFull } from "@/db/database";
import { isProblem, Problem } from "@/lib/contract/problem";
import type { Services } from "./ctx";

/** For the log. Drizzle puts a query's values, and so agents' text, in its message; the cause has only the fault. */
export function describeError(error: unknown): { error: string; stack?: string } {
  if (!(error instanceof Error)) return { error: String(error) };
  if (error.cause instanceof Error) return describeError(error.cause);
  // Postgres quotes a value that it cannot take, and a parser the text that it cannot read.
  const quotesInput = error instanceof SyntaxError || ("code" in error && /^22/.test(String(error.code)));
  const message = quotesInput ? error.message.replace(/["'].*/s, "…") : error.message;
  return { error: message || error.name, stack: error.stack?.replace(error.message, message) };
}

export function toProblem(ctx: Services, error: unknown, request_id?: string): Problem {
  if (isProblem(error)) return error;
  ctx.log.error({ request_id, ...describeError(error) }, "request failed");
  if (isDiskFull(error))
    return new Problem("database_away", "Holdpoint's disk is full. An admin must free space, and restart the server.");
  return isDatabaseAway(error)
    ? new Problem("database_away", "The database cannot be reached. Send the same request again shortly.")
    : new Problem("internal", "Holdpoint failed to handle this request. The server's log has the cause.");
}

export const reportBackgroundError = (ctx: Pick<Services, "log">, error: unknown) =>
  ctx.log.error(describeError(error), "background work failed");
