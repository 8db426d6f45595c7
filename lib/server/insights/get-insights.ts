import { and, count, desc, eq, gte, isNotNull, isNull, type SQL, sql, sum } from "drizzle-orm";
import { calls, grants, reviews, runs } from "@/db/schema";
import { type Insights, MAX_LINKED_REVIEWS } from "@/lib/contract/insights";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { countWhere, instant, only } from "@/lib/server/base/queries";
import { getCounters } from "@/lib/server/episodes/read-recovery";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { isAboutCall, madeGrant } from "@/lib/server/reviews/conditions";
import { findSuggestions } from "./find-suggestions";
import { countTimesToDecide, tallyAll, tallyByAgent, tallyByReason, tallyOverTime } from "./tally-reviews";

const DAY_MS = 86_400_000;
const MOST_USED = 5;

/** Proposals only: an imported call, or one that was merely reported, could not have been held. */
async function countCalls(ctx: Ctx, since: string): Promise<Insights["calls"]> {
  const unheld = (condition: SQL) => countWhere(sql`${calls.reviewId} is null and ${condition}`);
  const counted = await ctx.db
    .select({
      total: count(),
      routine: unheld(sql`${calls.route} = 'allow' and ${calls.reason} <> 'grant' and ${calls.wouldBe} is null`),
      unsupervised: unheld(sql`${calls.route} = 'allow' and ${calls.wouldBe} is not null`),
      granted: unheld(sql`${calls.route} = 'allow' and ${calls.reason} = 'grant'`),
      denied: unheld(sql`${calls.route} <> 'allow'`),
      held: count(calls.reviewId),
    })
    .from(runs)
    .innerJoin(calls, eq(calls.runPk, runs.pk))
    .where(
      and(
        eq(runs.projectPk, ctx.actor.project.pk),
        isNull(runs.importedFrom),
        gte(runs.updatedAt, instant(since)),
        gte(calls.createdAt, instant(since)),
        isNotNull(calls.route),
      ),
    );
  return only(counted);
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
export async function getInsights(ctx: Ctx, days: number): Promise<Insights> {
  requireRole(ctx.actor, "viewer");
  const since = new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS).toISOString();
  const inProject = eq(reviews.projectPk, ctx.actor.project.pk);
  await expireDueReviews(ctx, inProject);
  // What the model still has is in no list yet.
  const within = sql`${inProject} and ${isNull(reviews.modelUntil)} and ${gte(reviews.createdAt, instant(since))}`;
  // One after another, so that a page of charts takes one connection from the agents and not nine.
  return {
    since,
    reviews: await tallyAll(ctx, within),
    call_reviews: await tallyAll(ctx, sql`${within} and ${isAboutCall}`),
    over_time: await tallyOverTime(ctx, within, since, days),
    by_reason: await tallyByReason(ctx, within),
    by_agent: await tallyByAgent(ctx, within),
    time_to_decide: await countTimesToDecide(ctx, within),
    calls: await countCalls(ctx, since),
    grants: await countGrants(ctx, since, within),
    counters: await getCounters(ctx, since),
    suggestions: await findSuggestions(ctx, within),
  };
}
