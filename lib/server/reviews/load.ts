import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { dbNow, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Actor } from "@/lib/server/access/actor";
import { only } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { type Tx, transact } from "@/lib/server/transaction";
import { expireReviews } from "./close-unanswered";

export const noSuchReview = () => new Problem("not_found", "This project has no review with that id.");

const reviewNamed = (actor: Actor, id: string) => and(eq(reviews.id, id), eq(reviews.projectPk, actor.project.pk));

/** Until the review changes by itself: by expiry, or because its yes lapses. */
const msLeft = sql`coalesce(extract(epoch from
  case when ${reviews.status} = 'pending' then ${reviews.deadline} else ${reviews.collectBy} end - ${dbNow}) * 1000, 1)`.mapWith(
  Number,
);

const selectWithTime = (db: Db, id: string) =>
  db.select({ review: reviews, msLeft }).from(reviews).where(eq(reviews.id, id));

/** A review as it stands by the database's clock, so that no answer depends on the sweeper being awake. */
export async function currentReview(tx: Tx, id: string): Promise<ReviewRow> {
  const { review, msLeft } = only(await selectWithTime(tx.db, id).for("update"));
  if (msLeft > 0) return review;
  await expireReviews(tx, eq(reviews.id, id));
  return only(await selectWithTime(tx.db, id)).review;
}

/** For a change: the run's lock, then the review's. */
export async function lockReview(tx: Tx, actor: Actor, id: string): Promise<{ review: ReviewRow; run: RunRow }> {
  const owner = tx.db.select({ pk: reviews.runPk }).from(reviews).where(reviewNamed(actor, id));
  const [run] = await tx.db.select().from(runs).where(eq(runs.pk, owner)).for("no key update");
  if (!run) throw noSuchReview();
  return { run, review: await currentReview(tx, id) };
}

/** For a read: one query, unless the deadline has just passed. */
export async function readReview(actor: Actor, id: string) {
  const [found] = await runtime()
    .db.select({
      review: reviews,
      msLeft,
      run: { pk: runs.pk, projectPk: runs.projectPk, id: runs.id, agent: runs.agent, ownerId: runs.ownerId },
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(reviewNamed(actor, id));
  if (!found) throw noSuchReview();
  if (found.msLeft > 0) return found;
  return { ...found, review: await transact((tx) => currentReview(tx, id)) };
}
