import { dbNow } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { PostInput, Step } from "@/lib/contract/steps";
import { reasonsToReview, reconcile } from "@/lib/rules/steps/reconcile";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { isPaused } from "@/lib/server/runs/paused";
import { committedAttempt, isRetry, updateAttempt } from "./load";
import { observationsOf } from "./observed";
import { openStepReview } from "./open-step-review";
import { asReported, phaseEvent, reportedColumns } from "./phases";
import { reportRoutinely } from "./routine-steps";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

export async function reportStep(ctx: Ctx, runId: string, input: PostInput): Promise<Step> {
  const { actor } = ctx;
  const reported = asReported(input);
  const routine = await reportRoutinely(ctx, runId, reported);
  if (routine) return routine;

  const timeoutSeconds = input.timeout_seconds ?? actor.project.policy.deadlines.step;
  return transact(ctx, async (tx) => {
    const run = await claimRun(tx, runId);
    const committed = await committedAttempt(tx, run, input);
    if (isRetry(committed, "post", reported.digest)) return answerStep(tx, run, committed);

    const earlier = await latestReview(tx, committed);
    requireNotPending(tx, earlier, run);

    const triggers = reconcile(
      readCommitment(committed.pre),
      readReport(reported.content),
      await observationsOf(tx.db, committed.pk),
    );
    const attempt = await updateAttempt(tx, committed, {
      ...reportedColumns(committed, reported, triggers),
      reportedAt: dbNow,
    });
    await updateRun(tx, run);
    tx.record(phaseEvent("post", actor, run, attempt));

    const paused = isPaused(actor, run);
    const reasons = run.status === "running" ? reasonsToReview(triggers, { mode: run.mode, paused }) : [];
    if (reasons.length === 0) return toStep(tx, attempt, earlier, run);
    // No model overrules a person's no, whether to the plan or to a call.
    const wasRefused = (earlier?.outcome ?? "proceed") !== "proceed" || triggers.includes("unpermitted_call");
    const toModel = run.mode === "supervised" && !paused && !wasRefused;
    return toStep(
      tx,
      attempt,
      await openStepReview(tx, actor, run, attempt, { kind: "step", reasons, timeoutSeconds, toModel }),
      run,
    );
  });
}
