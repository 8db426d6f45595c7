import { and, count, desc, eq, gte, isNotNull, isNull, type SQL, sql, sum } from "drizzle-orm";
import { calls, grants, reviews, runs } from "@/db/schema";
import { type Insights, MAX_LINKED_REVIEWS } from "@/lib/contract/insights";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import { countWhere, instant, only } from "@/lib/server/base/queries";
import { getCounters } from "@/lib/server/episodes/read-recovery";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { isAboutCall, madeGrant } from "@/lib/server/reviews/conditions";
import { runtime } from "@/lib/server/runtime";
import { findSuggestions } from "./find-suggestions";
import { countTimesToDecide, tallyAll, tallyByAgent, tallyByReason, tallyOverTime } from "./tally-reviews";

const DAY_MS = 86_400_000;
const MOST_USED = 5;

/** Proposals only: an imported call, or one that was merely reported, could not have been held. */
async function countCalls(actor: Actor, since: string): Promise<Insights["calls"]> {
  const unheld = (condition: SQL) => countWhere(sql`${calls.reviewId} is null and ${condition}`);
  const counted = await runtime()
    .db.select({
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
        eq(runs.projectPk, actor.project.pk),
        isNull(runs.importedFrom),
        gte(runs.updatedAt, instant(since)),
        gte(calls.createdAt, instant(since)),
        isNotNull(calls.route),
      ),
    );
  return only(counted);
}

async function countGrants(actor: Actor, since: string, within: SQL): Promise<Insights["grants"]> {
  const rows = await runtime()
    .db.select({
      scope: grants.scope,
      uses: sum(grants.uses).mapWith(Number),
      reviewIds: sql<string>`array_to_string((array_agg(${grants.reviewId} order by ${grants.pk} desc))[1:${sql.raw(String(MAX_LINKED_REVIEWS))}], ',')`,
      allMade: sql`sum(count(*)) over ()`.mapWith(Number),
      allUses: sql`sum(sum(${grants.uses})) over ()`.mapWith(Number),
    })
    .from(grants)
    .where(and(eq(grants.projectPk, actor.project.pk), gte(grants.createdAt, instant(since))))
    .groupBy(grants.scope)
    .orderBy(desc(sum(grants.uses)), desc(count()))
    .limit(MOST_USED);
  return {
    made: rows[0]?.allMade ?? 0,
    reviews: await runtime().db.$count(reviews, and(within, madeGrant(actor.project.pk))),
    uses: rows[0]?.allUses ?? 0,
    most_used: rows.map(({ scope, uses, reviewIds }) => ({
      scope: scope.words,
      uses,
      review_ids: [...new Set(reviewIds.split(","))],
    })),
  };
}

/** The period is whole days in UTC, because that is how the counters are kept. */
export async function getInsights(actor: Actor, days: number): Promise<Insights> {
  requireRole(actor, "viewer");
  const since = new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS).toISOString();
  const inProject = eq(reviews.projectPk, actor.project.pk);
  await expireDueReviews(inProject);
  // What the model still has is in no list yet.
  const within = sql`${inProject} and ${isNull(reviews.modelUntil)} and ${gte(reviews.createdAt, instant(since))}`;
  // One after another, so that a page of charts takes one connection from the agents and not nine.
  return {
    since,
    reviews: await tallyAll(within),
    call_reviews: await tallyAll(sql`${within} and ${isAboutCall}`),
    over_time: await tallyOverTime(within, since, days),
    by_reason: await tallyByReason(within),
    by_agent: await tallyByAgent(within),
    time_to_decide: await countTimesToDecide(within),
    calls: await countCalls(actor, since),
    grants: await countGrants(actor, since, within),
    counters: await getCounters(actor, since),
    suggestions: await findSuggestions(actor, within),
  };
}
