import { and, eq, inArray, ne, or } from "drizzle-orm";
import { members, people, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import { type DecisionInput, type ReviewKind, RISKS, type Vote } from "@/lib/contract/reviews";
import { KIND_RULES, resolveDecision } from "@/lib/rules/reviews";
import { actsFor, addVote, agreedBy, approvalsRequired } from "@/lib/rules/reviews/votes";
import { withTwins } from "@/lib/server/access/addresses";
import type { Actor } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { sameJson } from "@/lib/text/json";
import { answerOf, applyDecision } from "./apply-decision";

/** Whether the policy keeps this person from approving, because the run acts for them or for a twin of theirs. */
async function barsPerson(db: Tx["db"], { project }: Actor, run: RunRow, kind: ReviewKind, personId: string) {
  if (!project.policy.bar_on_behalf_of || KIND_RULES[kind].approvesNothing) return false;
  const actingFor = { creatorId: run.creatorId, onBehalfOf: run.details.on_behalf_of };
  return (await withTwins(db, personId)).some((person) => actsFor(actingFor, person));
}

export async function isBarred(
  db: Tx["db"],
  actor: Actor,
  run: RunRow,
  review: Pick<ReviewRow, "kind">,
): Promise<boolean> {
  return actor.type === "person" && barsPerson(db, actor, run, review.kind, actor.id);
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

/** The vote of someone who can no longer approve does not count. */
async function standingVotes(tx: ActorTx, run: RunRow, { votes, kind }: ReviewRow): Promise<Vote[]> {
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
  const standing = new Set<string>();
  for (const { id } of deciders) if (!(await barsPerson(tx.db, tx.actor, run, kind, id))) standing.add(id);
  return votes.filter(({ by }) => standing.has(by.id));
}

/** An edit may make a call riskier than its card, and the policy may have tightened since the card was opened. */
async function requiredNow(tx: ActorTx, run: RunRow, review: ReviewRow, input: DecisionInput) {
  const raised = await tx.reviewHooks[review.kind].beforeYes?.(tx, { run, review }, input);
  const risk = raised ?? RISKS[review.riskRank] ?? "high";
  return Math.max(review.approvalsRequired, approvalsRequired(tx.actor.project.policy, { kind: review.kind, risk }));
}

/** Adds a person's yes, and closes the review if it is the last one needed. */
export async function castVote(tx: ActorTx, run: RunRow, review: ReviewRow, input: DecisionInput): Promise<ReviewRow> {
  const { actor } = tx;
  if (await isBarred(tx.db, actor, run, review))
    throw new Problem("barred", "This run acts for you, so someone else must approve it. You can still refuse.");
  if (hasVoted(review, actor, input)) return review;
  const vote: Vote = { ...input, by: { id: actor.id, name: actor.name }, at: new Date().toISOString() };
  const earlier = await standingVotes(tx, run, review);
  const votes = earlier.length > 0 ? addVote(earlier, vote, await voterIdsOf(tx.db, actor)) : [vote];
  const required = await requiredNow(tx, run, review, input);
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
    data: { action: input.action, request_digest: digest(review.request), answer_digest: digest(answerOf(input)) },
  });
  return voted;
}
