import { and, between, eq, sql } from "drizzle-orm";
import { attempts, calls, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import type { ReviewKind } from "@/lib/contract/reviews";
import {
  asUntrusted,
  type ModelQuestion,
  type Opinion,
  RECOVERY_QUESTION,
  STEP_QUESTION,
} from "@/lib/rules/model/questions";
import { resolveDecision } from "@/lib/rules/reviews";
import { type Identity, MODEL_ID, SYSTEM } from "@/lib/server/access/actor";
import { reassess } from "@/lib/server/calls/answer-call";
import { announce } from "@/lib/server/notifications/outbox";
import { isBraked } from "@/lib/server/projects/brake";
import { only } from "@/lib/server/queries";
import { addToCounters, loadRecovery } from "@/lib/server/recovery/store";
import { applyDecision } from "@/lib/server/reviews/apply-decision";
import { currentReview } from "@/lib/server/reviews/load";
import { approvalsUnderPolicy } from "@/lib/server/reviews/open-review";
import { runtime } from "@/lib/server/runtime";
import { selectAttemptRows } from "@/lib/server/timeline/attempt-rows";
import { type Tx, transact } from "@/lib/server/transaction";
import { askForJson } from "@/lib/services/model";

const TRAIL_LENGTH = 15;
const MAX_REORIENTS = 2;

async function stepEvidence(run: RunRow, review: ReviewRow): Promise<object> {
  const { position, pre, post } = only(
    await runtime()
      .db.select()
      .from(attempts)
      .where(eq(attempts.pk, review.attemptPk ?? 0)),
  );
  const trail = await selectAttemptRows(run, between(attempts.position, position - TRAIL_LENGTH, position - 1));
  return {
    flagged_because: review.reasons,
    commitment: pre,
    report: post,
    earlier_steps: trail.map(({ title, attempt, state }) => ({ title, attempt, state })),
  };
}

const CONSULTATIONS: Partial<
  Record<ReviewKind, { question: ModelQuestion; evidence(run: RunRow, review: ReviewRow): Promise<object> }>
> = {
  step: { question: STEP_QUESTION, evidence: stepEvidence },
  recovery: { question: RECOVERY_QUESTION, evidence: async (_run, review) => review.request },
};

/** Asks outside any transaction, and then applies what still applies. */
export async function consultModel(review: ReviewRow): Promise<void> {
  const { db, closing, settings, model: server } = runtime();
  const consultation = CONSULTATIONS[review.kind];
  if (!consultation || !server) return settleOpinion(review, { error: "It does not judge this kind of review." });
  const run = only(await db.select().from(runs).where(eq(runs.pk, review.runPk)));
  const message = asUntrusted({ goal: run.details.goal, ...(await consultation.evidence(run, review)) });

  const began = performance.now();
  const signal = AbortSignal.any([closing, AbortSignal.timeout(settings.HOLDPOINT_MODEL_TIMEOUT * 1_000)]);
  const result = await askForJson(server, { ...consultation.question, message }, signal)
    .then(consultation.question.read)
    .catch((error: Error) => ({
      error: signal.aborted
        ? "It did not answer in time."
        : error.name === "Error"
          ? error.message
          : "Its reply was not an answer.",
    }));
  if (!closing.aborted)
    await settleOpinion(review, result, { name: server.model, ms: Math.round(performance.now() - began) });
}

export async function settleOpinion(
  asked: ReviewRow,
  result: Opinion | { error: string },
  model?: { name: string; ms: number },
): Promise<void> {
  await transact(async (tx) => {
    const run = only(await tx.db.select().from(runs).where(eq(runs.pk, asked.runPk)).for("no key update"));
    const review = await currentReview(tx, asked.id);
    if (!review.modelUntil) return;
    const counts = [
      ["reviewer_calls", 1],
      ["reviewer_latency_ms", model?.ms ?? 0],
      ["reviewer_errors", "error" in result ? 1 : 0],
    ] as const;
    await addToCounters(tx, run, [...counts]);

    const objection = "decision" in result ? await objectionTo(tx, run, review, result.decision) : undefined;
    if ("decision" in result && !objection) {
      const by: Identity = { type: "model", id: MODEL_ID, name: model?.name ?? "Model" };
      return void (await applyDecision(tx, by, run, review, result.decision, resolveDecision(review, result.decision)));
    }
    const opinion = "passOn" in result ? result : undefined;
    const modelNote =
      objection ?? opinion?.passOn ?? `The model could not judge this. ${"error" in result ? result.error : ""}`;
    const said =
      opinion &&
      (review.callPk
        ? { review_rationale: opinion.passOn, change_kind: opinion.changeKind }
        : { question: opinion.passOn });
    await tx.db
      .update(reviews)
      .set({ modelUntil: null, modelNote, request: { ...review.request, ...said } })
      .where(eq(reviews.pk, review.pk));
    if (review.callPk) await addToCounters(tx, run, [["human_prompts", 1]]);
    await announce(tx, review);
    tx.record({ type: "review.passed_on", by: SYSTEM, run, reviewId: review.id });
  });
}

/** Why a decision that the model has reached must go to people all the same. */
async function objectionTo(
  tx: Tx,
  run: RunRow,
  review: ReviewRow,
  { action, note }: { action: string; note?: string },
): Promise<string | undefined> {
  if (run.paused || run.mode === "human" || (await tx.db.$count(runs, and(eq(runs.pk, run.pk), isBraked))))
    return "The run came under closer watch while the model was looking at this.";
  if ((await approvalsUnderPolicy(tx, run, review)) > 1)
    return "While the model was looking, the policy came to ask for two people.";
  const [call] = review.callPk ? await tx.db.select().from(calls).where(eq(calls.pk, review.callPk)) : [];
  if (call && action === "continue") {
    const recovery = await loadRecovery(tx.db, run);
    if (recovery.task(call.taskId).stop || recovery.state.refusals[call.fingerprint])
      return "While the model was looking, the episode stopped or a person refused this call.";
    if ((await reassess(tx, run, call, call.args)).denying)
      return "While the model was looking, a rule came to deny this call.";
  }
  if (action !== "reorient") return undefined;
  const itsAttempts = sql`(select pk from ${attempts} where run_pk = ${run.pk} and step_id = ${review.request.step_id})`;
  const earlier = await tx.db.$count(
    reviews,
    and(sql`${reviews.attemptPk} in ${itsAttempts}`, eq(reviews.decidedById, MODEL_ID), eq(reviews.outcome, "revise")),
  );
  return earlier >= MAX_REORIENTS ? `The model has sent this step back twice, and would again: ${note}` : undefined;
}
