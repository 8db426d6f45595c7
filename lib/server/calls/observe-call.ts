import { eq } from "drizzle-orm";
import { type CallRecord, dbNow, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import { type ObservationInput, ROOT_TASK } from "@/lib/contract/calls";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { Observed } from "@/lib/contract/recovery";
import { assess } from "@/lib/rules/recovery/assess";
import { observe, wasInterrupted } from "@/lib/rules/recovery/observe";
import type { Recovery } from "@/lib/rules/recovery/state";
import type { Ctx } from "@/lib/server/base/ctx";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { selectWaitingCalls, toEpisode, withRecovery } from "@/lib/server/recovery/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { flagUnpermitted } from "./flag-unpermitted";
import { classedColumns, contextOf, findCall, insertCall, updateCall } from "./record";

export async function observeCall(ctx: Ctx, runId: string, given: ObservationInput): Promise<Observed> {
  const observationDigest = digest(given);
  return transact(ctx, async (tx) => {
    const run = await claimRun(tx, runId);
    const proposed = await findCall(tx, run, given.call_id);
    const input = proposed?.erased
      ? { ...given, output: undefined, err_summary: given.success ? undefined : ERASED }
      : given;
    if (proposed?.observed) {
      if (proposed.observationDigest === observationDigest) return proposed.observed;
      throw new Problem("conflict", "This call already has another result. Give each call an id of its own.");
    }
    await updateRun(tx, run);

    return withRecovery(tx, ctx.actor, run, async (recovery) => {
      const call = proposed ?? (await insertUnproposed(tx, run, recovery, input));
      const interrupted = wasInterrupted(input);
      const permitted = await settlePermission(tx, run, call);
      const seen = { ...call, args: call.editedArgs ?? call.args, subject: call.context.subject };
      const guidance = observe(
        recovery,
        seen,
        { ...input, generation: input.generation ?? call.generation },
        new Date(),
      );

      const task = recovery.task(call.taskId);
      const waiting = (await selectWaitingCalls(tx.db, run)).some(({ taskId }) => taskId === call.taskId);
      const observed = { episode: toEpisode(run, task, waiting), guidance };
      const unpermitted = !permitted && !interrupted;
      await updateCall(tx, call, {
        observationDigest,
        observed,
        interrupted,
        unpermitted,
        success: input.success,
        error: input.err_summary,
        output: input.output,
        observedAt: dbNow,
      });
      if (unpermitted) await flagUnpermitted(tx, run, call);
      tx.record({
        type: "call.observed",
        by: ctx.actor,
        run,
        data: { call_id: call.id, success: input.success, unpermitted, digest: observationDigest },
      });
      return observed;
    });
  });
}

async function insertUnproposed(tx: Tx, run: RunRow, recovery: Recovery, input: ObservationInput): Promise<CallRecord> {
  if (!input.tool)
    throw invalidField("tool", "No proposal has this call_id, so the observation needs `tool` and `args`.");
  const call = { ...input, tool: input.tool, args: input.args ?? {} };
  const { generation } = recovery.task(input.task_id ?? ROOT_TASK);
  return insertCall(tx, run, call, {
    ...classedColumns(run, call, assess(call, contextOf(tx, run, input.cwd, []))),
    generation,
  });
}

/** Whether the call was free to run. A card about a call that is over has nothing left to decide. */
async function settlePermission(tx: ActorTx, run: RunRow, call: CallRecord): Promise<boolean> {
  if (!call.reviewId) return call.route === null || call.route === "allow";
  const review = await currentReview(tx, call.reviewId);
  if (review.status === "pending") {
    await withdrawReviews(tx, tx.actor, eq(reviews.id, review.id), "withdrawn");
    return false;
  }
  // A yes may be taken back later, but an agent that had been given it was right to act on it.
  const { outcome, collectedAt, takenBackAt } = review.collectedAt ? review : await collect(tx, run, review);
  return outcome === "proceed" || Boolean(collectedAt && takenBackAt && collectedAt < takenBackAt);
}
