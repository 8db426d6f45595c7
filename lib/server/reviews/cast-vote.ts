import { eq } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { DecisionInput, Vote } from "@/lib/contract/reviews";
import { resolveDecision } from "@/lib/rules/reviews";
import { countVotes, unmetQuorums } from "@/lib/rules/reviews/approvers";
import { addVote, agreedBy } from "@/lib/rules/reviews/votes";
import { withTwins } from "@/lib/server/access/addresses";
import { type Actor, madeIn } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { announceChanged, announceNewApprovers } from "@/lib/server/outbox/announce";
import { sameJson } from "@/lib/text/json";
import { anyOf } from "@/lib/wording/approvers";
import { tellAddressees } from "./addressees";
import { answerOf, applyDecision } from "./apply-decision";
import { demandsOn, takesPeople } from "./demands";
import { type Asked, barredAmong, isKeptForOwner, ownerAndAdmins, whoOfTheseMayApprove } from "./who-may-approve";

export async function isBarred(db: Tx["db"], actor: Actor, run: RunRow, review: Asked["review"]): Promise<boolean> {
  if (actor.type !== "person") return false;
  return (await barredAmong(db, { policy: actor.project.policy, run, review }, [actor.id])).has(actor.id);
}

const voterIdsOf = async (db: Tx["db"], actor: Actor) =>
  actor.type === "person" ? (await withTwins(db, actor.id)).map(({ id }) => id) : [actor.id];

/** Whether one of the review's votes is this person's, under any of their accounts. */
export async function isAmongVoters(db: Tx["db"], actor: Actor, { votes }: Pick<ReviewRow, "votes">): Promise<boolean> {
  const ids = votes.length > 0 ? await voterIdsOf(db, actor) : [];
  return votes.some(({ by }) => ids.includes(by.id));
}

export const hasVoted = (review: ReviewRow, actor: Actor, input: DecisionInput) =>
  review.votes.some((vote) => vote.by.id === actor.id && sameJson(answerOf(vote), answerOf(input)));

/** Adds the actor's vote to those that still count. A vote is worth what its voter may do now, and not when they gave it. */
async function tally(tx: ActorTx, asked: Asked, earlier: Vote[], input: DecisionInput) {
  const { actor } = tx;
  const { approval } = asked.review;
  const vote: Vote = {
    ...input,
    by: { id: actor.id, name: actor.name, ...madeIn(actor) },
    at: new Date().toISOString(),
  };
  if (!approval && earlier.length === 0 && !isKeptForOwner(asked)) return { votes: [vote], approval };
  const able = await whoOfTheseMayApprove(tx.db, asked, [actor.id, ...earlier.map(({ by }) => by.id)]);
  const mayApprove = (id: string) => able.some((person) => person.id === id);
  if (approval?.restrictedTo.length && !mayApprove(actor.id))
    throw new Problem(
      "forbidden",
      `A rule lets only members of ${anyOf(approval.restrictedTo)} approve this. You can still refuse.`,
    );
  const standing = earlier.filter(({ by }) => mayApprove(by.id));
  const votes = addVote(standing, vote, await voterIdsOf(tx.db, actor));
  if (isKeptForOwner(asked)) {
    // A team that an edit calls in adds to the owner's yes. Its members cannot approve by making that edit themselves.
    const first = await ownerAndAdmins(tx.db, asked.run);
    if (!mayApprove(actor.id) || !votes.some(({ by }) => first.has(by.id)))
      throw new Problem("forbidden", "Only the run's owner or an admin can approve this. You can still refuse.");
  }
  const voters = able.filter(({ id }) => votes.some(({ by }) => by.id === id));
  return { votes, approval: approval && countVotes(approval, voters) };
}

/**
 * Adds a person's yes, and closes the review if it is the last one needed. An edit that needs a team which its author is
 * not in is kept as their vote, and the review then waits for that team.
 */
export async function castVote(tx: ActorTx, run: RunRow, review: ReviewRow, input: DecisionInput): Promise<ReviewRow> {
  const { actor } = tx;
  const { policy } = actor.project;
  if (await isBarred(tx.db, actor, run, review))
    throw new Problem("barred", "This run acts for you, so someone else must approve it. You can still refuse.");
  const risk = await tx.reviewHooks[review.kind].beforeYes?.(tx, { run, review }, input);
  const demands = await demandsOn(tx, { policy, run, review, edits: input.edits, risk });
  const { votes, approval } = await tally(tx, { policy, run, review: { ...review, ...demands } }, review.votes, input);
  const isEnough = votes.length >= demands.approvalsRequired && unmetQuorums(approval).length === 0;
  // A repeated vote changes nothing, unless the policy has since come to ask for less.
  if (!isEnough && hasVoted(review, actor, input)) return review;
  const voted =
    takesPeople(demands) || review.votes.length > 0 || review.approval
      ? only(
          await tx.db
            .update(reviews)
            .set({ ...demands, votes, approval, modelUntil: null })
            .where(eq(reviews.pk, review.pk))
            .returning(),
        )
      : review;
  if (isEnough) {
    const agreed = agreedBy(votes, input);
    return applyDecision(
      tx,
      { run, review: voted },
      { by: actor, input: agreed, resolution: resolveDecision(review, agreed) },
    );
  }
  tx.record({
    type: "review.voted",
    by: actor,
    run,
    reviewId: review.id,
    data: {
      ...madeIn(actor),
      action: input.action,
      request_digest: digest(review.request),
      answer_digest: digest(answerOf(input)),
    },
  });
  await announceChanged(tx, voted);
  await announceNewApprovers(tx, voted, review.approval);
  await tellAddressees(tx, run, voted);
  return voted;
}
