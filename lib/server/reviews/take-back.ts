import { and, eq, gt, inArray, isNull, max, or, type SQL } from "drizzle-orm";
import { dbNow, events, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { KIND_RULES } from "@/lib/rules/reviews";
import { unmetQuorums } from "@/lib/rules/reviews/approvers";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import type { Objection } from "@/lib/server/base/review-hooks";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { isBraked } from "@/lib/server/runs/paused";
import { describeQuorums } from "@/lib/wording/approvers";
import { currentPolicy, demandsOn } from "./demands";
import { approvalAfter, isKeptForOwner, whoOfTheseMayApprove } from "./who-may-approve";

// A yes counts only if it still holds at the moment when the agent is given it. Otherwise it is taken back: the decision
// stays on record, and the outcome changes.

export async function takeBack(
  tx: Tx,
  by: Identity,
  run: RunRow,
  review: ReviewRow,
  { cause, why, outcome = KIND_RULES[review.kind].unanswered }: Objection,
): Promise<ReviewRow> {
  const message = `The approval was taken back: ${why} ${outcome === "stop" ? "Do no more work." : "Do not go ahead with it; ask again if it is still needed."}`;
  tx.record({ type: "review.lapsed", by, run, reviewId: review.id, data: { outcome, cause } });
  await tx.reviewHooks[review.kind].onTakenBack?.(tx, { run, review }, by);
  return only(
    await tx.db
      .update(reviews)
      .set({ outcome, message, collectBy: null, takenBackAt: dbNow })
      .where(eq(reviews.pk, review.pk))
      .returning(),
  );
}

/** A yes that was given during a pause stands, since that is how a paused run goes on. A pause that began later overrules it. */
async function wasPausedSince(tx: Tx, run: RunRow, review: ReviewRow): Promise<boolean> {
  if (!run.paused && !(await tx.db.$count(runs, and(eq(runs.pk, run.pk), isBraked)))) return false;
  const decided = tx.db
    .select({ pk: max(events.pk) })
    .from(events)
    .where(and(eq(events.runPk, run.pk), eq(events.type, "review.decided"), eq(events.reviewId, review.id)));
  const pauses = await tx.db
    .select({ type: events.type, data: events.data })
    .from(events)
    .where(
      and(
        eq(events.projectPk, run.projectPk),
        inArray(events.type, ["project.paused", "key.paused", "run.paused"]),
        or(isNull(events.runPk), eq(events.runPk, run.pk)),
        gt(events.pk, decided),
      ),
    );
  return pauses.some(({ type, data }) => type !== "key.paused" || data.id === run.creatorId);
}

async function wasApprovedByHand(tx: Tx, { runPk, id }: ReviewRow): Promise<boolean> {
  const decisions = await tx.db
    .select({ actorType: events.actorType, data: events.data })
    .from(events)
    .where(and(eq(events.runPk, runPk), eq(events.type, "review.decided"), eq(events.reviewId, id)));
  return decisions.some(({ actorType, data }) => actorType === "person" && !data.cause);
}

/** Sets those who said yes against today's policy and teams. */
async function whoIsMissing(tx: Tx, run: RunRow, review: ReviewRow): Promise<Objection | undefined> {
  const policy = await currentPolicy(tx, run);
  const demands = await demandsOn(tx, { policy, run, review, edits: review.decision?.edits });
  const voterIds = review.votes.length > 0 ? review.votes.map(({ by }) => by.id) : [review.decidedById ?? ""];
  if (demands.approvalsRequired > Math.max(review.approvalsRequired, voterIds.length))
    return { cause: "policy", why: "the project's policy now asks for two people." };
  const asked = { policy, run, review: { ...review, ...demands } };
  // A model's yes, and a card that was let go when its pause was lifted, never needed the owner.
  if (isKeptForOwner(asked) && (await wasApprovedByHand(tx, review))) {
    const able = await whoOfTheseMayApprove(tx.db, asked, voterIds);
    if (able.length < demands.approvalsRequired)
      return { cause: "policy", why: "the policy or a role changed, and it now needs the run's owner or an admin." };
  }
  const unmet = unmetQuorums(await approvalAfter(tx.db, asked, voterIds));
  if (unmet.length === 0) return undefined;
  return { cause: "policy", why: `the policy or a team changed, and it now needs ${describeQuorums(unmet)}.` };
}

async function objectionTo(tx: Tx, run: RunRow, review: ReviewRow): Promise<Objection | undefined> {
  const { wasActedOn, objectToYes } = tx.reviewHooks[review.kind];
  if (wasActedOn ? await wasActedOn(tx, { run, review }) : review.collectedAt) return undefined;
  if (run.status === "stopped" || run.status === "aborted")
    return { cause: "stopped", outcome: "stop", why: `the run was ${run.status} after it was given.` };
  if (await wasPausedSince(tx, run, review)) return { cause: "paused", why: "the run was paused after it was given." };
  return (await whoIsMissing(tx, run, review)) ?? objectToYes?.(tx, { run, review });
}

/** The review as it stands under today's brakes and policy. The caller holds the locks of run and review. */
export async function recheckApproval(tx: Tx, run: RunRow, review: ReviewRow): Promise<ReviewRow> {
  const objection =
    review.outcome === "proceed" && KIND_RULES[review.kind].startsWork && (await objectionTo(tx, run, review));
  return objection ? takeBack(tx, SYSTEM, run, review, objection) : review;
}

const isUncollectedYes = and(
  eq(reviews.outcome, "proceed"),
  isNull(reviews.collectedAt),
  inArray(
    reviews.kind,
    REVIEW_KINDS.filter((kind) => KIND_RULES[kind].startsWork),
  ),
);

/** The caller holds the run's lock. */
export async function recheckApprovalsOfRun(tx: Tx, run: RunRow): Promise<void> {
  const uncollected = await tx.db
    .select()
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), isUncollectedYes))
    .for("update");
  for (const review of uncollected) await recheckApproval(tx, run, review);
}

/** After a brake or a new policy, so that screens and lists need not wait for each agent to come for its answer. */
export async function recheckApprovals(ctx: Services, projectPk: number, ofRuns?: SQL): Promise<void> {
  const waiting = await ctx.db
    .selectDistinct({ pk: runs.pk })
    .from(runs)
    .innerJoin(reviews, eq(reviews.runPk, runs.pk))
    .where(and(eq(runs.projectPk, projectPk), eq(runs.status, "running"), ofRuns, isUncollectedYes));
  for (const { pk } of waiting) {
    await transact(ctx, async (tx) => {
      for (const run of await tx.db.select().from(runs).where(eq(runs.pk, pk)).for("no key update"))
        await recheckApprovalsOfRun(tx, run);
    });
  }
}
