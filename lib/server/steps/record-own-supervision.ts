import type { AttemptRecord, RunRow } from "@/db/schema";
import type { ReconcileInput, Step, SuperviseInput } from "@/lib/contract/steps";
import type { Ctx } from "@/lib/server/base/ctx";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { lockRunForWriter } from "@/lib/server/runs/load";
import { committedAttempt, isRetry, stamped, updateAttempt } from "./load";
import { openStepReview } from "./open-step-review";
import { isErased } from "./phases";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

// What an agent's own supervisor says is kept beside Holdpoint's findings. It can open a review, and never closes one.

export async function recordReconcile(ctx: Ctx, runId: string, input: ReconcileInput): Promise<Step> {
  const { attempt: _number, ...content } = input;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const committed = await committedAttempt(tx, run, input);
    const attempt = await store(tx, run, committed, "reconcile", content, false);
    return answerStep(tx, run, attempt ?? committed);
  });
}

export async function recordSupervise(ctx: Ctx, runId: string, input: SuperviseInput): Promise<Step> {
  const {
    attempt: _number,
    timeout_seconds: timeoutSeconds = ctx.actor.project.policy.deadlines.step,
    ...content
  } = input;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const committed = await committedAttempt(tx, run, input);
    const attempt = await store(tx, run, committed, "supervise", content, input.verdict !== "CONTINUE");
    const asks = attempt && input.verdict === "PAUSE" && run.status === "running";
    const review = asks ? await latestReview(tx, attempt) : null;
    // Approving a pending plan would not answer the agent's own question.
    if (review?.kind === "plan") requireNotPending(tx, review, run);
    if (!asks || review?.status === "pending") return answerStep(tx, run, attempt ?? committed);
    const reasons = [...(attempt.triggers ?? []), "agent_paused" as const];
    return toStep(
      tx,
      attempt,
      await openStepReview(tx, ctx.actor, run, attempt, { kind: "step", reasons, timeoutSeconds }),
      run,
    );
  });
}

/** Returns nothing for a retry. */
async function store(
  tx: ActorTx,
  run: RunRow,
  attempt: AttemptRecord,
  phase: "reconcile" | "supervise",
  content: { step_id: string; timestamp?: string; verdict?: string },
  objects: boolean,
): Promise<AttemptRecord | undefined> {
  const contentDigest = digest(content);
  if (isRetry(attempt, phase, contentDigest)) return undefined;
  tx.record({
    type: `step.${phase}`,
    by: tx.actor,
    run,
    data: { step_id: attempt.stepId, attempt: attempt.attempt, digest: contentDigest },
  });
  const { step_id, verdict, timestamp } = content;
  return updateAttempt(tx, attempt, {
    [phase === "reconcile" ? "reportedReconcile" : "reportedSupervise"]: stamped(
      isErased(attempt) ? { step_id, verdict, timestamp } : content,
    ),
    digests: { ...attempt.digests, [phase]: contentDigest },
    flagged: attempt.flagged || objects,
  });
}
