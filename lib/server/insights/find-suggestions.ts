import { and, desc, eq, inArray, type SQL } from "drizzle-orm";
import { calls, reviews, runs } from "@/db/schema";
import type { Suggestion } from "@/lib/contract/insights";
import { type DecidedCard, suggestRules } from "@/lib/rules/insights/rubber-stamps";
import { assess } from "@/lib/rules/recovery/assess";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { contextOf } from "@/lib/server/calls/record";
import { resultOfReview, secondsToDecide, wasEdited } from "@/lib/server/reviews/conditions";

const RECENT_CARDS = 5_000;

/** Newest first. */
async function recentCallCards(ctx: Services, within: SQL): Promise<DecidedCard[]> {
  const rows = await ctx.db
    .select({
      id: reviews.id,
      result: resultOfReview,
      edited: wasEdited,
      seconds: secondsToDecide,
      fingerprint: calls.fingerprint,
      card: calls.card,
    })
    .from(reviews)
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .where(and(within, inArray(resultOfReview, ["approved", "refused"])))
    .orderBy(desc(reviews.createdAt))
    .limit(RECENT_CARDS);
  return rows.map(({ card, ...row }) => ({ ...row, offer: card?.offer ?? [] }));
}

/** A rule that asks or denies beats one that allows, so where there now is one, a suggestion would change nothing. */
export async function isCallOverruled(ctx: Ctx, which: SQL | undefined): Promise<boolean> {
  const [call] = await ctx.db
    .select({
      tool: calls.tool,
      args: calls.args,
      context: calls.context,
      run: { agent: runs.agent, details: runs.details },
    })
    .from(calls)
    .innerJoin(runs, eq(runs.pk, calls.runPk))
    .where(which);
  if (!call) return true;
  const { tool, args, context, run } = call;
  const { asking, denying } = assess(
    { ...context, tool, args },
    contextOf(ctx, run, context, ctx.actor.project.policy.rules),
  ).weigh();
  return Boolean(asking ?? denying);
}

function isOverruled(ctx: Ctx, { review_ids: [latest = ""] }: Suggestion): Promise<boolean> {
  const itsCall = ctx.db.select({ pk: reviews.callPk }).from(reviews).where(eq(reviews.id, latest));
  return isCallOverruled(ctx, inArray(calls.pk, itsCall));
}

export async function findSuggestions(ctx: Ctx, within: SQL): Promise<Suggestion[]> {
  const suggestions = [];
  for (const suggestion of suggestRules(await recentCallCards(ctx, within), ctx.actor.project.policy.rules))
    if (!(await isOverruled(ctx, suggestion))) suggestions.push(suggestion);
  return suggestions;
}
