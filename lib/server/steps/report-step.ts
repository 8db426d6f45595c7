import { dbNow } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { PostInput, Step } from "@/lib/contract/steps";
import { reasonsToReview, reconcile } from "@/lib/rules/steps/reconcile";
import type { Actor } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { isPaused } from "@/lib/server/runs/paused";
import { committedAttempt, isRetry, updateAttempt } from "./load";
import { observationsOf } from "./observed";
import { openStepReview } from "./open-step-review";
import { asReported, phaseEvent, reportedColumns } from "./phases";
import { reportRoutinely } from "./routine-steps";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

export async function reportStep(actor: Actor, runId: string, input: PostInput): Promise<Step> {
  const reported = asReported(input);
  const routine = await reportRoutinely(actor, runId, reported);
  if (routine) return routine;

  const timeoutSeconds = input.timeout_seconds ?? actor.project.policy.deadlines.step;
  return transact(async (tx) => {
    const run = await claimRun(tx, actor, runId);
    const committed = await committedAttempt(tx, run, input);
    if (isRetry(committed, "post", reported.digest)) return answerStep(tx, actor, run, committed);

    const earlier = await latestReview(tx, committed);
    requireNotPending(earlier, run);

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
    if (reasons.length === 0) return toStep(attempt, earlier, run);
    // No model overrules a person's no, whether to the plan or to a call.
    const wasRefused = (earlier?.outcome ?? "proceed") !== "proceed" || triggers.includes("unpermitted_call");
    const toModel = run.mode === "supervised" && !paused && !wasRefused;
    return toStep(
      attempt,
      await openStepReview(tx, actor, run, attempt, { kind: "step", reasons, timeoutSeconds, toModel }),
      run,
    );
  });
}
