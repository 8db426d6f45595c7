import { dbNow } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { PostInput, Step } from "@/lib/contract/steps";
import { reasonsToReview, reconcile } from "@/lib/rules/steps/reconcile";
import type { Actor } from "@/lib/server/access/actor";
import { isPaused } from "@/lib/server/projects/brake";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { digest } from "@/lib/server/tokens";
import { transact } from "@/lib/server/transaction";
import { committedAttempt, isRetry, stamped, updateAttempt } from "./load";
import { observationsOf } from "./observed";
import { openStepReview } from "./open-step-review";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

export async function reportStep(actor: Actor, runId: string, input: PostInput): Promise<Step> {
  const { attempt: _number, timeout_seconds: timeoutSeconds = actor.project.policy.deadlines.step, ...report } = input;
  const contentDigest = digest(report);
  return transact(async (tx) => {
    const run = await claimRun(tx, actor, runId);
    const committed = await committedAttempt(tx, run, input);
    if (isRetry(committed, "post", contentDigest)) return answerStep(tx, actor, run, committed);

    const earlier = await latestReview(tx, committed);
    requireNotPending(earlier, run);

    const triggers = reconcile(
      readCommitment(committed.pre),
      readReport(report),
      await observationsOf(tx.db, committed.pk),
    );
    const attempt = await updateAttempt(tx, committed, {
      post: stamped(report),
      digests: { ...committed.digests, post: contentDigest },
      triggers,
      flagged: committed.flagged || triggers.length > 0,
      confirmed: report.met_commitment === true,
      reportedAt: dbNow,
    });
    await updateRun(tx, run);
    const data = { step_id: attempt.stepId, attempt: attempt.attempt, triggers, digest: contentDigest };
    tx.record({ type: "step.post", by: actor, run, data });

    const paused = isPaused(actor, run);
    const reasons = run.status === "running" ? reasonsToReview(triggers, { mode: run.mode, paused }) : [];
    if (reasons.length === 0) return toStep(attempt, earlier, run);
    // No model overrules a person's no to the plan.
    const toModel = run.mode === "supervised" && !paused && (earlier?.outcome ?? "proceed") === "proceed";
    return toStep(
      attempt,
      await openStepReview(tx, actor, run, attempt, { kind: "step", reasons, timeoutSeconds, toModel }),
      run,
    );
  });
}
