import type { AttemptRecord } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { PreInput, Step } from "@/lib/contract/steps";
import type { Ctx } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { claimRun, requireRunning } from "@/lib/server/runs/load";
import { insertAttempt } from "./insert-attempt";
import { findAttempt, isRetry } from "./load";
import { openStepReview } from "./open-step-review";
import { asCommitted, committedColumns, phaseEvent } from "./phases";
import { commitRoutinely } from "./routine-steps";
import { answerStep, latestReview, toStep } from "./shape";

export async function commitStep(ctx: Ctx, runId: string, input: PreInput): Promise<Step> {
  const { actor } = ctx;
  const committed = asCommitted(input);
  const routine = await commitRoutinely(ctx, runId, committed);
  if (routine) return routine;

  const { number, hold, digest: contentDigest } = committed;
  const timeoutSeconds = input.timeout_seconds ?? actor.project.policy.deadlines.plan;
  return transact(ctx, async (tx) => {
    const claimed = await claimRun(tx, runId);
    const latest = await findAttempt(tx.db, claimed, input.step_id);
    const next = (latest?.attempt ?? 0) + 1;

    let repeated: AttemptRecord | undefined;
    if (number === undefined)
      repeated = latest && (await repeatsLatest(tx, latest, contentDigest)) ? latest : undefined;
    else if (number < next)
      repeated = number === latest?.attempt ? latest : await findAttempt(tx.db, claimed, input.step_id, number);

    // After the run's end, a retry may still learn its answer, but is never told to start work.
    if (!repeated?.reviewId && !repeated?.post) requireRunning(claimed);
    if (repeated && isRetry(repeated, "pre", contentDigest)) {
      const step = await answerStep(tx, claimed, repeated);
      if (step.outcome === "proceed" && !step.post) requireRunning(claimed);
      return step;
    }
    if (number !== undefined && number !== next) {
      throw new Problem("conflict", `Attempts count from 1 without gaps. The next attempt of this step is ${next}.`);
    }

    const { attempt, run } = await insertAttempt(tx, claimed, latest, committedColumns(committed));
    tx.record(phaseEvent("pre", actor, run, attempt));
    const review = hold
      ? await openStepReview(tx, actor, run, attempt, { kind: "plan", reasons: ["plan_held"], timeoutSeconds })
      : null;
    return toStep(tx, attempt, review, run);
  });
}

/** Without an attempt number, the same commitment is a retry, unless the agent was told to try again. */
async function repeatsLatest(tx: Tx, latest: AttemptRecord, contentDigest: string): Promise<boolean> {
  return latest.digests.pre === contentDigest && (await latestReview(tx, latest))?.outcome !== "revise";
}
