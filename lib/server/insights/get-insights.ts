import { and, count, desc, eq, gte, isNotNull, isNull, type SQL, sql, sum } from "drizzle-orm";
import { calls, grants, reviews, runs } from "@/db/schema";
import { decidedByPeople, type Insights, MAX_LINKED_REVIEWS } from "@/lib/contract/insights";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { countWhere, instant, only } from "@/lib/server/base/queries";
import { getCounters } from "@/lib/server/episodes/read-recovery";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { madeGrant } from "@/lib/server/reviews/conditions";
import { findSuggestions } from "./find-suggestions";
import { DAY_MS, startOfPeriod } from "./period";
import { sliceRowsOf, slicesBy } from "./slices";
import { tallyReviews } from "./tally-reviews";

const HOUR_MS = 3_600_000;
const MOST_USED = 5;

/** Only proposed calls count. An imported call, or one that was only reported, could not have been held. */
async function countCalls(ctx: Ctx, since: string, sliceRows: number): Promise<Insights["calls"]> {
  const unheld = (condition: SQL) => countWhere(sql`${calls.reviewId} is null and ${condition}`);
  const columns = {
    total: count(),
    routine: unheld(sql`${calls.route} = 'allow' and ${calls.reason} <> 'grant' and ${calls.wouldBe} is null`),
    unsupervised: unheld(sql`${calls.route} = 'allow' and ${calls.wouldBe} is not null`),
    granted: unheld(sql`${calls.route} = 'allow' and ${calls.reason} = 'grant'`),
    denied: unheld(sql`${calls.route} <> 'allow'`),
    held: count(calls.reviewId),
  };
  const ofActiveRuns = and(
    eq(runs.projectPk, ctx.actor.project.pk),
    isNull(runs.importedFrom),
    gte(runs.updatedAt, instant(since)),
  );
  const proposed = and(gte(calls.createdAt, instant(since)), isNotNull(calls.route));
  const slices = slicesBy(calls.runPk, (unread) =>
    ctx.db
      .select({ end: calls.runPk })
      .from(runs)
      .innerJoin(calls, eq(calls.runPk, runs.pk))
      .where(and(ofActiveRuns, unread))
      .orderBy(calls.runPk)
      .offset(sliceRows)
      .limit(1),
  );
  const sums = { total: 0, routine: 0, unsupervised: 0, granted: 0, denied: 0, held: 0 };
  for await (const slice of slices) {
    const counted = only(
      await ctx.db
        .select(columns)
        .from(runs)
        .innerJoin(calls, eq(calls.runPk, runs.pk))
        .where(and(ofActiveRuns, proposed, slice)),
    );
    for (const name of Object.keys(sums) as (keyof typeof sums)[]) sums[name] += counted[name];
  }
  return sums;
}

async function countGrants(ctx: Ctx, since: string, within: SQL): Promise<Insights["grants"]> {
  const rows = await ctx.db
    .select({
      scope: grants.scope,
      uses: sum(grants.uses).mapWith(Number),
      reviewIds: sql<string>`array_to_string((array_agg(${grants.reviewId} order by ${grants.pk} desc))[1:${sql.raw(String(MAX_LINKED_REVIEWS))}], ',')`,
      allMade: sql`sum(count(*)) over ()`.mapWith(Number),
      allUses: sql`sum(sum(${grants.uses})) over ()`.mapWith(Number),
    })
    .from(grants)
    .where(and(eq(grants.projectPk, ctx.actor.project.pk), gte(grants.createdAt, instant(since))))
    .groupBy(grants.scope)
    .orderBy(desc(sum(grants.uses)), desc(count()))
    .limit(MOST_USED);
  return {
    made: rows[0]?.allMade ?? 0,
    reviews: await ctx.db.$count(reviews, and(within, madeGrant(ctx.actor.project.pk))),
    uses: rows[0]?.allUses ?? 0,
    most_used: rows.map(({ scope, uses, reviewIds }) => ({
      scope: scope.words,
      uses,
      review_ids: [...new Set(reviewIds.split(","))],
    })),
  };
}

/** The period is whole days in UTC, because that is how the counters are kept. */
export async function getInsights(ctx: Ctx, days: number, sliceRows = sliceRowsOf(ctx.db)): Promise<Insights> {
  requireRole(ctx.actor, "viewer");
  const since = startOfPeriod(days);
  const inProject = eq(reviews.projectPk, ctx.actor.project.pk);
  await expireDueReviews(ctx, inProject);
  // Reviews that the model is still judging are not counted, since no list shows them.
  const within = sql`${inProject} and ${gte(reviews.createdAt, instant(since))} and ${isNull(reviews.modelUntil)}`;
  const period = days === 1 ? { since, steps: 24, stepMs: HOUR_MS } : { since, steps: days, stepMs: DAY_MS };
  // One after another, so that a page of charts takes only one connection from the agents.
  const figures = await tallyReviews(ctx, { within, sliceRows }, period);
  return {
    since,
    ...figures,
    calls: await countCalls(ctx, since, sliceRows),
    grants: await countGrants(ctx, since, within),
    counters: await getCounters(ctx, since),
    suggestions: decidedByPeople(figures.call_reviews) > 0 ? await findSuggestions(ctx, within) : [],
  };
}
