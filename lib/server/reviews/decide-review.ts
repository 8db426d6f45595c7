import type { ReviewRow } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { DecisionInput, Review } from "@/lib/contract/reviews";
import { resolveDecision, withoutEmptyEdit } from "@/lib/rules/reviews";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import type { Locked } from "@/lib/server/base/review-hooks";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { sameJson } from "@/lib/text/json";
import { describeStatus } from "@/lib/wording/labels";
import { answerOf, applyDecision } from "./apply-decision";
import { castVote, hasVoted } from "./cast-vote";
import { collectForSleeper } from "./collect";
import { lockReview } from "./load";
import { toReview } from "./shape";

/** `check` runs under the review's lock, and throws if this way of answering has a condition of its own that is not met. */
export async function decideReview(
  ctx: Ctx,
  id: string,
  given: DecisionInput,
  check?: (tx: ActorTx, locked: Locked) => Promise<void>,
): Promise<Review> {
  const { actor } = ctx;
  requireRole(actor, "supervisor");

  // An answer that came too late is refused only after the commit, so that an expiry found on the way is still stored.
  const { review, applied } = await transact(ctx, async (tx) => {
    const { review, run } = await lockReview(tx, id);
    await check?.(tx, { review, run });
    const input = withoutEmptyEdit(review, given);
    const resolution = resolveDecision(review, input);
    if (review.status !== "pending")
      return {
        review: toReview(tx, review, run),
        applied:
          review.status === "decided" && (hasVoted(review, actor, input) || isRepeat(review, actor, answerOf(input))),
      };
    const answered =
      resolution.outcome === "proceed"
        ? await castVote(tx, run, review, input)
        : await applyDecision(tx, { run, review }, { by: actor, input, resolution });
    return { review: toReview(tx, await collectForSleeper(tx, { run, review: answered }), run), applied: true };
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
