import { and, eq, inArray, ne, or } from "drizzle-orm";
import { calls, members, people, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { sameJson } from "@/lib/contract/json";
import { Problem } from "@/lib/contract/problem";
import { type DecisionInput, RISKS, type Vote } from "@/lib/contract/reviews";
import { resolveDecision } from "@/lib/rules/reviews";
import { actsFor, addVote, agreedBy, approvalsRequired } from "@/lib/rules/reviews/votes";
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

/** The vote of someone who can no longer decide does not count. */
async function standingVotes(tx: Tx, run: RunRow, { votes }: ReviewRow): Promise<Vote[]> {
  if (votes.length === 0) return [];
  const deciders = await tx.db
    .select({ id: people.id })
    .from(people)
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.projectPk, run.projectPk)))
    .where(
      and(
        inArray(
          people.id,
          votes.map(({ by }) => by.id),
        ),
        or(eq(people.isAdmin, true), ne(members.role, "viewer")),
      ),
    );
  return votes.filter(({ by }) => deciders.some(({ id }) => id === by.id));
}

/** An edit may make a call riskier than its card, and the policy may have tightened since the card was opened. */
async function requiredNow(tx: Tx, actor: Actor, run: RunRow, review: ReviewRow, { edits }: DecisionInput) {
  const [call] = review.callPk ? await tx.db.select().from(calls).where(eq(calls.pk, review.callPk)) : [];
  // The first voter learns now that a rule denies it, and not the second to agree.
  const classed = call && (await requireNotDenied(tx, run, call, edits));
  const risk = edits && classed?.class === "risky" ? "high" : (RISKS[review.riskRank] ?? "high");
  return Math.max(review.approvalsRequired, approvalsRequired(actor.project.policy, { kind: review.kind, risk }));
}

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
  const votes = addVote(await standingVotes(tx, run, review), vote);
  const required = await requiredNow(tx, actor, run, review, input);
  const voted =
    required > 1
      ? only(
          await tx.db
            .update(reviews)
            .set({ votes, approvalsRequired: required, modelUntil: null })
            .where(eq(reviews.pk, review.pk))
            .returning(),
        )
      : review;
  if (votes.length >= required) {
    const agreed = agreedBy(votes, input);
    return applyDecision(tx, actor, run, voted, agreed, resolveDecision(review, agreed));
  }
  tx.record({
    type: "review.voted",
    by: actor,
    run,
    reviewId: review.id,
    data: { action: input.action, request_digest: digest(review.request), answer_digest: digest(answerOf(input)) },
  });
  return voted;
}
