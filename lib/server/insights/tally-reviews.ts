import { setImmediate } from "node:timers/promises";
import { and, count, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { reviews, runs } from "@/db/schema";
import { type AlikeReviews, figuresOf, type Period, type ReviewFigures } from "@/lib/rules/insights/tallies";
import type { Services } from "@/lib/server/base/ctx";
import { instant } from "@/lib/server/base/queries";
import {
  isAboutCall,
  millisecondsOpen,
  resultOfReview,
  wasDecidedByPerson,
  wasEdited,
} from "@/lib/server/reviews/conditions";

type Slice = { where: SQL | undefined; rows: number };

/**
 * The earliest reviews, with all that were opened at the same instant as the last. It keeps the table's name, so that
 * the queue's conditions apply to it. A column that the index `reviews_figures` lacks would make it slow.
 */
const earliest = ({ where, rows }: Slice) => sql`(
  select created_at, run_pk, call_pk, closed_at, status, reasons, action, decided_by_id
  from ${reviews} where ${where} order by ${reviews.createdAt} fetch first ${sql.raw(String(rows))} rows with ties
) reviews`;

async function readAlike(db: Db, slice: Slice, { since, stepMs }: Period) {
  // The planner expects as many groups as rows. It would compile the query and sort them, and each takes longer than it saves.
  await db.execute(
    sql`select set_config('enable_sort', 'off', true), set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)`,
  );
  return db
    .select({
      start: sql`date_bin(make_interval(secs => ${stepMs / 1_000}), ${reviews.createdAt}, ${instant(since)})`.mapWith(
        reviews.createdAt,
      ),
      // Text is hashed more quickly as plain bytes.
      agent: sql<string>`${runs.agent} collate "C"`,
      reasons: sql`${reviews.reasons} collate "C"`.mapWith(reviews.reasons),
      aboutCall: sql<boolean>`${isAboutCall}`,
      result: sql<AlikeReviews["result"]>`${resultOfReview} collate "C"`,
      edited: wasEdited,
      count: count(),
      times: sql<string | null>`string_agg(${millisecondsOpen}::text, ',') filter (where ${wasDecidedByPerson})`,
      latest: sql`max(${reviews.createdAt})`.mapWith(reviews.createdAt),
    })
    .from(earliest(slice))
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .groupBy(sql`1, 2, 3, 4, 5, 6`);
}

/** Reads each review once, `sliceRows` at a time. */
export async function tallyReviews(
  ctx: Services,
  { within, sliceRows }: { within: SQL; sliceRows: number },
  period: Period,
): Promise<ReviewFigures> {
  const groups: AlikeReviews[] = [];
  for (let unread: SQL | undefined; ; ) {
    const slice = { where: and(within, unread), rows: sliceRows };
    const rows = await ctx.db.inTransaction((db) => readAlike(db, slice, period));
    let [read, end] = [0, new Date(0)];
    for (const { start, agent, reasons, aboutCall, result, edited, count, times, latest } of rows) {
      const step = (start.getTime() - Date.parse(period.since)) / period.stepMs;
      groups.push({
        step,
        agent,
        reasons,
        aboutCall,
        result,
        edited,
        count,
        milliseconds: JSON.parse(`[${times ?? ""}]`),
      });
      read += count;
      if (latest > end) end = latest;
    }
    if (read < sliceRows) return figuresOf(groups, period);
    unread = gt(reviews.createdAt, end);
    // As in `slicesBy`, this lets in the requests that have arrived.
    await setImmediate();
  }
}
