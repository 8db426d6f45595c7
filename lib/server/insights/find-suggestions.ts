import { and, desc, eq, inArray, type SQL } from "drizzle-orm";
import { calls, reviews, runs } from "@/db/schema";
import type { Suggestion } from "@/lib/contract/insights";
import { type DecidedCard, suggestRules } from "@/lib/rules/insights/rubber-stamps";
import { assess } from "@/lib/rules/recovery/assess";
import type { Actor } from "@/lib/server/base/actor";
import { contextOf } from "@/lib/server/calls/record";
import { resultOfReview, secondsToDecide, wasEdited } from "@/lib/server/reviews/conditions";
import { runtime } from "@/lib/server/runtime";

const RECENT_CARDS = 5_000;

/** Newest first. */
async function recentCallCards(within: SQL): Promise<DecidedCard[]> {
  const rows = await runtime()
    .db.select({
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
async function isOverruled(actor: Actor, { review_ids: [latest = ""] }: Suggestion): Promise<boolean> {
  const [call] = await runtime()
    .db.select({
      tool: calls.tool,
      args: calls.args,
      context: calls.context,
      run: { agent: runs.agent, details: runs.details },
    })
    .from(reviews)
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(eq(reviews.id, latest));
  if (!call) return true;
  const { tool, args, context, run } = call;
  const { asking, denying } = assess(
    { ...context, tool, args },
    contextOf(run, context.cwd, actor.project.policy.rules),
  ).weigh();
  return Boolean(asking ?? denying);
}

export async function findSuggestions(actor: Actor, within: SQL): Promise<Suggestion[]> {
  const suggestions = [];
  for (const suggestion of suggestRules(await recentCallCards(within), actor.project.policy.rules))
    if (!(await isOverruled(actor, suggestion))) suggestions.push(suggestion);
  return suggestions;
}
