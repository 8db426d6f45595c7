import { eq } from "drizzle-orm";
import { calls, people, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { sameJson } from "@/lib/contract/json";
import { Problem } from "@/lib/contract/problem";
import type { DecisionInput, Vote } from "@/lib/contract/reviews";
import { resolveDecision } from "@/lib/rules/reviews";
import { actsFor, addVote, agreedBy } from "@/lib/rules/reviews/votes";
import type { Actor } from "@/lib/server/access/actor";
import { requireNotDenied } from "@/lib/server/calls/answer-call";
import { only } from "@/lib/server/queries";
import { digest } from "@/lib/server/tokens";
import type { Tx } from "@/lib/server/transaction";
import { answerOf, applyDecision } from "./apply-decision";

export async function isBarred(
  db: Tx["db"],
  actor: Actor,
  run: RunRow,
  review: Pick<ReviewRow, "kind">,
): Promise<boolean> {
  // A question is usually meant for exactly that person.
  if (!actor.project.policy.bar_on_behalf_of || actor.type !== "person" || review.kind === "question") return false;
  return actsFor(
    { ownerId: run.ownerId, onBehalfOf: run.details.on_behalf_of },
    only(await db.select().from(people).where(eq(people.id, actor.id))),
  );
}

export const hasVoted = (review: ReviewRow, actor: Actor, input: DecisionInput) =>
  review.votes.some((vote) => vote.by.id === actor.id && sameJson(answerOf(vote), answerOf(input)));

/** Adds a person's yes, and closes the review if it is the last one needed. */
export async function castVote(
  tx: Tx,
  actor: Actor,
  run: RunRow,
  review: ReviewRow,
  input: DecisionInput,
): Promise<ReviewRow> {
  if (await isBarred(tx.db, actor, run, review))
    throw new Problem("barred", "This run acts for you, so someone else must approve it. You can still refuse.");
  if (hasVoted(review, actor, input)) return review;
  const vote: Vote = { ...input, by: { id: actor.id, name: actor.name }, at: new Date().toISOString() };
  const votes = addVote(review.votes, vote);
  const voted =
    review.approvalsRequired > 1
      ? only(await tx.db.update(reviews).set({ votes }).where(eq(reviews.pk, review.pk)).returning())
      : review;
  if (votes.length >= review.approvalsRequired) {
    const agreed = agreedBy(votes, input);
    return applyDecision(tx, actor, run, voted, agreed, resolveDecision(review, agreed));
  }
  // The first voter learns now that a rule denies it, and not the second to agree.
  if (review.callPk)
    await requireNotDenied(
      tx,
      run,
      only(await tx.db.select().from(calls).where(eq(calls.pk, review.callPk))),
      input.edits,
    );
  tx.record({
    type: "review.voted",
    by: actor,
    run,
    reviewId: review.id,
    data: { action: input.action, request_digest: digest(review.request), answer_digest: digest(answerOf(input)) },
  });
  return voted;
}
