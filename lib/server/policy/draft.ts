import { and, eq } from "drizzle-orm";
import { calls, reviews, runs } from "@/db/schema";
import type { RuleDraft } from "@/lib/contract/policy";
import { Problem } from "@/lib/contract/problem";
import { draftRules } from "@/lib/rules/policy/draft-rule";
import { assess } from "@/lib/rules/recovery/assess";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { contextOf } from "@/lib/server/calls/record";
import { isSmallCall } from "./recent-calls";

/** Rules for calls like a review's, for an admin to edit. Nothing is saved. */
export async function draftRuleFor(ctx: Ctx, reviewId: string): Promise<RuleDraft> {
  const { project } = ctx.actor;
  requireRole(ctx.actor, "admin");
  const [found] = await ctx.db
    .select({
      tool: calls.tool,
      args: calls.args,
      context: calls.context,
      erased: calls.erased,
      isSmall: isSmallCall,
      run: { agent: runs.agent, details: runs.details },
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .leftJoin(calls, eq(calls.pk, reviews.callPk))
    .where(and(eq(reviews.id, reviewId), eq(reviews.projectPk, project.pk)));
  if (!found) throw new Problem("not_found", "This project has no review with that id.");
  const { tool, args, context, erased, isSmall, run } = found;
  if (!tool || !context) throw new Problem("conflict", "This review is not about a tool call.");
  if (erased) throw new Problem("conflict", "This call was erased, so there is nothing to make a rule of.");
  if (!isSmall)
    return { rules: [{ effect: "ask", tool }], caution: "This call is too large to draft more than its tool." };
  const call = { ...context, tool, args };
  const { rules } = project.policy;
  return draftRules(call, assess(call, contextOf(ctx, run, context, rules)), rules);
}
