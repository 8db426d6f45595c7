import type { AttemptRecord, ReviewRow, RunRow } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Step } from "@/lib/contract/steps";
import { stepOutcome } from "@/lib/rules/steps/outcome";
import type { Services } from "@/lib/server/base/ctx";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { toReview } from "@/lib/server/reviews/shape";

/** The commitment, with the interpretation that the report supplied if it had none. */
export function commitmentOf({ pre, post }: Pick<AttemptRecord, "pre" | "post">) {
  const derived = pre?.interpretation === null && typeof post?.interpretation === "string";
  return { pre: derived ? { ...pre, interpretation: post?.interpretation } : pre, derived };
}

function supervision(review: ReviewRow | null): Step["supervise"] {
  if (review?.kind !== "step") return null;
  if (review.outcome === "proceed") return { verdict: "CONTINUE", correction: null, question: null };
  if (review.outcome === "revise") return { verdict: "REORIENT", correction: review.message, question: null };
  const { question } = review.request;
  return { verdict: "PAUSE", correction: null, question: typeof question === "string" ? question : null };
}

type Shown = Pick<
  AttemptRecord,
  "stepId" | "attempt" | "pre" | "post" | "triggers" | "reportedReconcile" | "reportedSupervise"
>;

export function toStep(ctx: Pick<Services, "publicUrl">, attempt: Shown, review: ReviewRow | null, run: RunRow): Step {
  const { pre, derived } = commitmentOf(attempt);
  return {
    step_id: attempt.stepId,
    attempt: attempt.attempt,
    outcome: stepOutcome(review, run.status),
    pre,
    post: attempt.post,
    interpretation_derived: derived,
    reconcile: attempt.triggers && { triggers: attempt.triggers, supervise: review?.kind === "step" },
    supervise: supervision(review),
    reported: { reconcile: attempt.reportedReconcile, supervise: attempt.reportedSupervise },
    review: review && toReview(ctx, review, run),
  };
}

export async function latestReview(tx: Tx, attempt: AttemptRecord): Promise<ReviewRow | null> {
  return attempt.reviewId ? currentReview(tx, attempt.reviewId) : null;
}

/** A card must not change while someone reads it. */
export function requireNotPending(ctx: Pick<Services, "publicUrl">, review: ReviewRow | null, run: RunRow): void {
  if (review?.status !== "pending") return;
  const detail = "A review of this attempt is pending. Wait for its outcome or withdraw it, then send this again.";
  throw new Problem("review_pending", detail, { review: toReview(ctx, review, run) });
}

/** The step as it stands now. Handing its agent an answer counts as collecting it. */
export async function answerStep(tx: ActorTx, run: RunRow, attempt: AttemptRecord): Promise<Step> {
  const review = await latestReview(tx, attempt);
  return toStep(tx, attempt, review && (await collect(tx, run, review)), run);
}
