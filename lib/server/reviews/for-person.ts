import { and, eq, inArray, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import { reviews, runs } from "@/db/schema";
import type { PersonRef } from "@/lib/contract/collaboration";
import type { StoredPolicy } from "@/lib/contract/policy";
import type { ReviewQuery } from "@/lib/contract/reviews";
import { loadRoster } from "@/lib/server/access/roster";
import { requirePerson } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { isAnyOf } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";
import { addresseesOf } from "./addressees";
import { summaryColumns } from "./shape";
import { approversAmong } from "./who-may-approve";

const isPending = eq(reviews.status, "pending");

/** Any other review is for everyone, and needs no closer look. */
const mayBeSomeones = ({ reviewers }: StoredPolicy): SQL =>
  reviewers === "owner"
    ? sql`true`
    : sql`(${or(isNotNull(reviews.assignee), isNotNull(reviews.approval), isNotNull(runs.ownerId))})`;

export const isAssignedTo = (personId: string): SQL => sql`${reviews.assignee}::json ->> 'id' = ${personId}`;

/** A closed review keeps the name of its day. So does one that is locked, since waiting for it here could deadlock. */
export async function renameAssignee({ db }: Tx, assignee: PersonRef): Promise<void> {
  const theirs = db
    .select({ pk: reviews.pk })
    .from(reviews)
    .where(and(isPending, isAssignedTo(assignee.id)))
    .for("no key update", { skipLocked: true });
  await db.update(reviews).set({ assignee }).where(inArray(reviews.pk, theirs));
}

/** Waiting reviews that are alike in all that says whom they are for, so that a flood is judged once. */
async function loadAlike({ db, actor }: Ctx) {
  const { pk, policy } = actor.project;
  const alike = await db
    .select({
      first: sql`min(${reviews.pk})`.mapWith(Number),
      ids: sql<string>`string_agg(${reviews.id}, ',')`,
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(eq(reviews.projectPk, pk), isPending, mayBeSomeones(policy)))
    .groupBy(
      ...[reviews.kind, reviews.approval, reviews.votes, reviews.assignee, reviews.passedOn],
      ...(policy.bar_on_behalf_of ? [runs.pk] : [runs.ownerId]),
    );
  if (alike.length === 0) return [];
  const idsLike = new Map(alike.map(({ first, ids }) => [first, ids.split(",")]));
  const firsts = await db
    .select({ review: summaryColumns, run: runs })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(inArray(reviews.pk, [...idsLike.keys()]));
  return firsts.map((first) => ({ ...first, ids: idsLike.get(first.review.pk) ?? [] }));
}

/** The condition for `?for=`, over reviews joined with their runs. */
export async function reviewsFor(ctx: Ctx, whom: NonNullable<ReviewQuery["for"]>): Promise<SQL | undefined> {
  const { db, actor } = ctx;
  requirePerson(actor);
  const { pk, policy } = actor.project;
  const [alike, roster] = await Promise.all([loadAlike(ctx), loadRoster(db, pk)]);
  const me = roster.deciders.find(({ id }) => id === actor.id);
  const takesAnyones = whom === "me_or_anyone";

  const approversOf = approversAmong(db, pk, roster);
  const waitingIds: string[][] = [];
  for (const { review, run, ids } of alike) {
    const { basis, people } = await addresseesOf(db, { policy, run, review }, roster, approversOf);
    const isAmong = me !== undefined && people.includes(me);
    if (basis === "everyone" ? takesAnyones && (isAmong || !me) : isAmong) waitingIds.push(ids);
  }
  const namedMyTeam = (me?.teams ?? []).map(
    (team) => sql`jsonb_exists(${reviews.approval}::jsonb -> 'restrictedTo', ${team})`,
  );
  return or(
    isAnyOf(reviews.id, waitingIds.flat()),
    isAssignedTo(actor.id),
    // An owner follows their run's reviews even when others must approve them.
    and(isNull(reviews.assignee), eq(runs.ownerId, actor.id)),
    and(isNull(reviews.assignee), ne(reviews.status, "pending"), or(...namedMyTeam) ?? sql`false`),
    takesAnyones ? not(mayBeSomeones(policy)) : undefined,
  );
}
