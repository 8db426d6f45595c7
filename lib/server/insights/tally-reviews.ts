import { and, count, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { reviews, runs } from "@/db/schema";
import { type AlikeReviews, figuresOf, type Period, type ReviewFigures } from "@/lib/rules/insights/tallies";
import type { Services } from "@/lib/server/base/ctx";
import { isAboutCall, millisecondsToDecide, resultOfReview, wasEdited } from "@/lib/server/reviews/conditions";
import { slicesBy } from "./slices";

async function readAlike(db: Db, where: SQL | undefined, { since, steps, stepMs }: Period): Promise<AlikeReviews[]> {
  const ends = Array.from({ length: steps }, (_, step) =>
    new Date(Date.parse(since) + (step + 1) * stepMs).toISOString(),
  );
  // The planner expects as many groups as rows and would sort them, which takes over twice as long as hashing.
  await db.execute(sql`set local enable_sort = off`);
  const rows = await db
    .select({
      // As a subquery, the list is parsed once and not for each row.
      step: sql<number>`width_bucket(${reviews.createdAt}, (select ${`{${ends}}`}::text::timestamptz[]))`,
      agent: runs.agent,
      reasons: reviews.reasons,
      aboutCall: sql<boolean>`${isAboutCall}`,
      result: resultOfReview,
      edited: wasEdited,
      count: count(),
      times: sql<string | null>`string_agg((${millisecondsToDecide})::text, ',')`,
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(where)
    .groupBy(sql`1, 2, 3, 4, 5, 6`);
  return rows.map(({ times, ...row }) => ({
    ...row,
    seconds: times?.split(",").map((ms) => Number(ms) / 1_000) ?? [],
  }));
}

/** Reads each review once. `opened` picks the project's reviews of the period, and `listed` those of them that count. */
export async function tallyReviews(
  ctx: Services,
  { opened, listed, sliceRows }: { opened: SQL; listed: SQL; sliceRows: number },
  period: Period,
): Promise<ReviewFigures> {
  const slices = slicesBy(reviews.createdAt, (unread) =>
    ctx.db
      .select({ end: reviews.createdAt })
      .from(reviews)
      .where(and(opened, unread))
      .orderBy(reviews.createdAt)
      .offset(sliceRows)
      .limit(1),
  );
  const read = [];
  for await (const slice of slices)
    read.push(await ctx.db.inTransaction((db) => readAlike(db, and(opened, listed, slice), period)));
  return figuresOf(read.flat(), period);
}
