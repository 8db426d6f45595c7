import { and, eq, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { dbNow, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { expireReviews } from "./close-unanswered";

export const noSuchReview = () => new Problem("not_found", "This project has no review with that id.");

/** The time until the review changes by itself, because it expires or its approval lapses. */
const msLeft = sql`coalesce(extract(epoch from
  case when ${reviews.status} = 'pending' then ${reviews.deadline} else ${reviews.collectBy} end - ${dbNow}) * 1000, 1)`.mapWith(
  Number,
);

const named = and(eq(reviews.id, sql.placeholder("id")), eq(reviews.projectPk, sql.placeholder("projectPk")));

const lockWithTime = prepared((db) =>
  db
    .select({ review: reviews, msLeft })
    .from(reviews)
    .where(eq(reviews.id, sql.placeholder("id")))
    .for("update"),
);

const lockItsRun = prepared((db) =>
  db
    .select()
    .from(runs)
    .where(eq(runs.pk, db.select({ pk: reviews.runPk }).from(reviews).where(named)))
    .for("no key update"),
);

const selectWithRun = prepared((db) =>
  db
    .select({
      review: reviews,
      msLeft,
      run: { pk: runs.pk, projectPk: runs.projectPk, id: runs.id, agent: runs.agent, creatorId: runs.creatorId },
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(named),
);

/** A review as it stands by the database's clock, so that no answer depends on the sweeper being awake. */
export async function currentReview(tx: Tx, id: string): Promise<ReviewRow> {
  const { review, msLeft } = only(await lockWithTime(tx.db, { id }));
  if (msLeft > 0) return review;
  await expireReviews(tx, eq(reviews.id, id));
  return only(await lockWithTime(tx.db, { id })).review;
}

/** For a change: the run's lock, then the review's. */
export async function lockReview(tx: ActorTx, id: string): Promise<{ review: ReviewRow; run: RunRow }> {
  tx.actsFor(tx.actor);
  const [run] = await lockItsRun(tx.db, { id, projectPk: tx.actor.project.pk });
  if (!run) throw noSuchReview();
  return { run, review: await currentReview(tx, id) };
}

/** For a frequent read that has no use for the review itself, which can be megabytes. */
export async function requireReview({ db, actor }: Ctx, id: string): Promise<void> {
  const isThere = await db.$count(reviews, and(eq(reviews.id, id), eq(reviews.projectPk, actor.project.pk)));
  if (!isThere) throw noSuchReview();
}

/** For a read: one query, unless the deadline has just passed. */
export async function readReview(ctx: Ctx, id: string) {
  const [found] = await selectWithRun(ctx.db, { id, projectPk: ctx.actor.project.pk });
  if (!found) throw noSuchReview();
  if (found.msLeft > 0) return found;
  return { ...found, review: await transact(ctx, (tx) => currentReview(tx, id)) };
}
