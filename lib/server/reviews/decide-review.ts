import { eq } from "drizzle-orm";
import { dbNow, type ReviewRow, reviews } from "@/db/schema";
import { sameJson } from "@/lib/contract/json";
import { Problem } from "@/lib/contract/problem";
import type { DecisionInput, Review } from "@/lib/contract/reviews";
import { describeStatus } from "@/lib/contract/wording";
import { resolveDecision } from "@/lib/rules/reviews";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { only } from "@/lib/server/queries";
import { closeRun } from "@/lib/server/runs/lifecycle";
import { digest } from "@/lib/server/tokens";
import { transact } from "@/lib/server/transaction";
import { lockReview } from "./load";
import { toReview } from "./shape";

export async function decideReview(actor: Actor, id: string, input: DecisionInput): Promise<Review> {
  requireRole(actor, "supervisor");
  const answer = {
    action: input.action,
    note: input.note ?? null,
    edits: input.edits ?? null,
    answers: input.answers ?? null,
  };

  // A loser is refused after the commit, so that an expiry found on the way is kept.
  const { review, applied } = await transact(async (tx) => {
    const { review, run } = await lockReview(tx, actor, id);
    const { outcome, message, effects = [] } = resolveDecision(review, input);
    if (review.status !== "pending") return { review: toReview(review, run), applied: isRepeat(review, actor, answer) };

    const decision = { ...answer, decided_by: { type: actor.type, name: actor.name } };
    const closed = { status: "decided", outcome, message, decision, decidedById: actor.id, closedAt: dbNow } as const;
    const decided = only(await tx.db.update(reviews).set(closed).where(eq(reviews.pk, review.pk)).returning());
    const data = { action: input.action, outcome, request_digest: digest(review.request) };
    tx.record({ type: "review.decided", by: actor, run, reviewId: id, data });
    for (const effect of effects) await closeRun(tx, actor, run, effect.status);
    return { review: toReview(decided, run), applied: true };
  });
  if (!applied) throw tooLate(review);
  return review;
}

function isRepeat({ decision, decidedById }: ReviewRow, actor: Actor, answer: object): boolean {
  return decidedById === actor.id && sameJson({ ...decision, decided_by: undefined }, answer);
}

function tooLate(review: Review): Problem {
  const refuse = (code: "already_decided" | "review_expired" | "review_withdrawn", why: string) =>
    new Problem(code, `${why} Your answer was not applied.`, { review });
  if (review.status === "expired") return refuse("review_expired", `This review expired at ${review.deadline}.`);
  if (review.status === "withdrawn") return refuse("review_withdrawn", "This review was withdrawn.");
  return refuse("already_decided", `Someone was first. ${describeStatus(review)} at ${review.closed_at}.`);
}
