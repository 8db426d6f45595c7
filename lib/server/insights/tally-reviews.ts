import { count, desc, eq, type SQL, sql } from "drizzle-orm";
import { reviews, runs } from "@/db/schema";
import { DECIDING_LIMITS, type Insights, type Tally } from "@/lib/contract/insights";
import { RESULTS, type Reason, type Result } from "@/lib/contract/reviews";
import { isRubberStamped, noResults } from "@/lib/rules/insights/rubber-stamps";
import type { Services } from "@/lib/server/base/ctx";
import { countWhere, instant, only } from "@/lib/server/base/queries";
import { resultOfReview, secondsToDecide, wasEdited } from "@/lib/server/reviews/conditions";

// Each takes `within`, the condition for the project's reviews of the period.

const HOUR_MS = 3_600_000;
const MAX_AGENTS = 20;

const tally = {
  total: count(),
  edited: countWhere(wasEdited),
  median_seconds: sql<number | null>`percentile_cont(0.5) within group (order by ${secondsToDecide})`,
  ...(Object.fromEntries(RESULTS.map((result) => [result, countWhere(sql`${resultOfReview} = ${result}`)])) as Record<
    Result,
    SQL<number>
  >),
};

type Counted = Omit<Tally, "results"> & Tally["results"];

const toTally = ({ total, edited, median_seconds, ...results }: Counted): Tally => ({
  total,
  results,
  edited,
  median_seconds,
});

const NONE: Counted = { total: 0, edited: 0, median_seconds: null, ...noResults() };

export const tallyAll = async (ctx: Services, within: SQL) =>
  toTally(only(await ctx.db.select(tally).from(reviews).where(within)));

/** By the hour for one day, else by the day. */
export async function tallyOverTime(
  ctx: Services,
  within: SQL,
  since: string,
  days: number,
): Promise<Insights["over_time"]> {
  const stepMs = days === 1 ? HOUR_MS : 24 * HOUR_MS;
  const step = sql`floor(extract(epoch from ${reviews.createdAt} - ${instant(since)}) / ${stepMs / 1_000})`.mapWith(
    Number,
  );
  const rows = await ctx.db.select({ step, tally }).from(reviews).where(within).groupBy(sql`1`);
  const start = (index: number) => new Date(Date.parse(since) + index * stepMs).toISOString();
  return Array.from({ length: days === 1 ? 24 : days }, (_, index) => ({
    since: start(index),
    until: start(index + 1),
    tally: toTally(rows.find((row) => row.step === index)?.tally ?? NONE),
  }));
}

/** A review with several reasons counts under each. */
export async function tallyByReason(ctx: Services, within: SQL): Promise<Insights["by_reason"]> {
  const rows = await ctx.db
    .select({ reason: sql<Reason>`reason`, tally })
    .from(reviews)
    .crossJoinLateral(sql`json_array_elements_text(${reviews.reasons}::json) reason`)
    .where(within)
    .groupBy(sql`1`)
    .orderBy(desc(count()), sql`1`);
  return rows.map(({ reason, tally: counted }) => {
    const tally = toTally(counted);
    // A question has no answer that could be given unread.
    return { reason, tally, rubber_stamped: reason !== "question" && isRubberStamped(tally) };
  });
}

export async function tallyByAgent(ctx: Services, within: SQL): Promise<Insights["by_agent"]> {
  const rows = await ctx.db
    .select({ agent: runs.agent, tally })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(within)
    .groupBy(runs.agent)
    .orderBy(desc(count()), runs.agent)
    .limit(MAX_AGENTS);
  return rows.map(({ agent, tally }) => ({ agent, tally: toTally(tally) }));
}

export async function countTimesToDecide(ctx: Services, within: SQL): Promise<Insights["time_to_decide"]> {
  const bar = sql`width_bucket(${secondsToDecide}, ${`{${DECIDING_LIMITS}}`}::text::float8[])`.mapWith(Number);
  const rows = await ctx.db.select({ bar, count: count() }).from(reviews).where(within).groupBy(sql`1`);
  return DECIDING_LIMITS.map((from_seconds, index) => ({
    from_seconds,
    to_seconds: DECIDING_LIMITS[index + 1] ?? null,
    count: rows.find((row) => row.bar === index + 1)?.count ?? 0,
  }));
}
