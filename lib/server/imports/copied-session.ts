import { and, eq, gte, inArray, lte, or } from "drizzle-orm";
import { attempts, calls, runs } from "@/db/schema";
import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedAttempt, ImportedCall, ImportInput } from "@/lib/contract/imports";
import { isSessionId } from "@/lib/formats/claude-folder";
import type { Actor } from "@/lib/server/base/actor";
import type { ActorTx } from "@/lib/server/base/transaction";

// Claude Code forks or resumes a session by copying its lines, with their ids and times, under a new session id.

/** The caller's own imported sessions that were under way during this batch, and the batch's own run. */
function sessionsAround(actor: Actor, input: ImportInput) {
  const times = [...input.attempts.map(({ pre }) => pre), ...input.calls].flatMap(
    (item) => timeOf(item)?.getTime() ?? [],
  );
  if (times.length === 0) return undefined;
  const overlaps = and(
    lte(runs.createdAt, new Date(Math.max(...times))),
    gte(runs.endedAt, new Date(Math.min(...times))),
  );
  return and(
    eq(runs.projectPk, actor.project.pk),
    eq(runs.importedFrom, "transcript"),
    or(eq(runs.id, input.run.id), and(eq(runs.creatorId, actor.id), overlaps)),
  );
}

type Stored = { runId: string; id: string; at: Date | null };

/** The batch without what another session's run already holds, and that run's id. A run named with `--run` gets everything. */
export async function withoutCopies(
  tx: ActorTx,
  input: ImportInput,
): Promise<{ news: ImportInput; copiedFrom?: string }> {
  const around = input.source === "transcript" && isSessionId(input.run.id) && sessionsAround(tx.actor, input);
  if (!around) return { news: input };
  const stepIds = input.attempts.map(({ step_id }) => step_id);
  const callIds = input.calls.map(({ call_id }) => call_id);
  const storedSteps = await tx.db
    .select({ runId: runs.id, id: attempts.stepId, at: attempts.reportedAt })
    .from(runs)
    .innerJoin(attempts, and(eq(attempts.runPk, runs.pk), inArray(attempts.stepId, stepIds)))
    .where(around);
  const storedCalls = await tx.db
    .select({ runId: runs.id, id: calls.id, at: calls.createdAt })
    .from(runs)
    .innerJoin(calls, and(eq(calls.runPk, runs.pk), inArray(calls.id, callIds)))
    .where(around);

  let copiedFrom: string | undefined;
  function isCopy(stored: Stored[], id: string, at: Date | null): boolean {
    const holders = stored.filter((item) => item.id === id && isSessionId(item.runId));
    // What this run holds already may have grown since.
    if (holders.some(({ runId }) => runId === input.run.id)) return false;
    const original = holders.find((item) => at === null || item.at?.getTime() === at.getTime());
    copiedFrom ??= original?.runId;
    return original !== undefined;
  }
  // A step that ends otherwise in the copy is another step.
  const isNewStep = ({ step_id, post }: ImportedAttempt) => !isCopy(storedSteps, step_id, timeOf(post));
  const isNewCall = (call: ImportedCall) => !isCopy(storedCalls, call.call_id, timeOf(call));
  const news = { ...input, attempts: input.attempts.filter(isNewStep), calls: input.calls.filter(isNewCall) };
  return { news, copiedFrom };
}
