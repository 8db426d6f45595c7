import { eq } from "drizzle-orm";
import { type CallRecord, dbNow, type RunRow, reviews } from "@/db/schema";
import { type ObservationInput, ROOT_TASK } from "@/lib/contract/calls";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { Observed } from "@/lib/contract/recovery";
import { assess } from "@/lib/rules/recovery/assess";
import { observe, wasInterrupted } from "@/lib/rules/recovery/observe";
import type { Recovery } from "@/lib/rules/recovery/state";
import type { Actor } from "@/lib/server/access/actor";
import { selectWaitingCalls, toEpisode, withRecovery } from "@/lib/server/recovery/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { digest } from "@/lib/server/tokens";
import { type Tx, transact } from "@/lib/server/transaction";
import { classedColumns, contextOf, findCall, insertCall, updateCall } from "./record";

export async function observeCall(actor: Actor, runId: string, input: ObservationInput): Promise<Observed> {
  const observationDigest = digest(input);
  return transact(async (tx) => {
    const run = await claimRun(tx, actor, runId);
    const proposed = await findCall(tx, run, input.call_id);
    if (proposed?.observed) {
      if (proposed.observationDigest === observationDigest) return proposed.observed;
      throw new Problem("conflict", "This call already has another result. Give each call an id of its own.");
    }
    await updateRun(tx, run);

    return withRecovery(tx, actor, run, async (recovery) => {
      const call = proposed ?? (await insertUnproposed(tx, run, recovery, input));
      const interrupted = wasInterrupted(input);
      const permitted = await settlePermission(tx, actor, run, call);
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
      tx.record({
        type: "call.observed",
        by: actor,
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
    ...classedColumns(run, call, assess(call, contextOf(run, input.cwd, []))),
    generation,
  });
}

/** Whether the call was free to run. A card about a call that is over has nothing left to decide. */
async function settlePermission(tx: Tx, actor: Actor, run: RunRow, call: CallRecord): Promise<boolean> {
  if (!call.reviewId) return call.route === null || call.route === "allow";
  const review = await currentReview(tx, call.reviewId);
  if (review.status === "pending") await withdrawReviews(tx, actor, eq(reviews.id, review.id), "withdrawn");
  else await collect(tx, actor, run, review);
  // An erasure takes a yes back, but not from an agent that had already acted on it.
  if (review.erasedAt && review.collectedAt && review.collectedAt < review.erasedAt)
    return ["continue", "continue_task", "edit"].includes(review.decision?.action ?? "");
  return review.outcome === "proceed";
}
