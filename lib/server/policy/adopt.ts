import { and, eq } from "drizzle-orm";
import { calls, reviews } from "@/db/schema";
import { MAX_RULES, type Policy } from "@/lib/contract/policy";
import { Problem } from "@/lib/contract/problem";
import type { Scope } from "@/lib/rules/calls/part";
import { standsAsRule } from "@/lib/rules/policy/match";
import type { Ctx } from "@/lib/server/base/ctx";
import { findGrant } from "./grants";
import { changePolicy } from "./manage";

function withAllowRules(policy: Policy, scopes: Scope[]): Policy {
  const added = scopes.filter((scope) => !standsAsRule(scope, policy.rules));
  if (policy.rules.length + added.length > MAX_RULES)
    throw new Problem("conflict", `The policy already has ${MAX_RULES} rules, which is the limit. Remove one first.`);
  return { ...policy, rules: [...policy.rules, ...added.map((scope) => ({ effect: "allow" as const, scope }))] };
}

/** Makes a grant's scope a standing rule for every run of the project. */
export function adoptGrant(ctx: Ctx, grantId: string): Promise<Policy> {
  return changePolicy(ctx, async (current, tx) => {
    const { scope, maxUses } = (await findGrant(tx.db, ctx.actor, grantId)).grant;
    if (!scope.key)
      throw new Problem("conflict", "This grant's call was erased, so there is nothing to make a rule of.");
    if (maxUses !== null)
      throw new Problem("conflict", "This grant has a number of uses, which a rule made from it would not keep to.");
    return withAllowRules(current, [scope]);
  });
}

/** Makes standing rules of what a card offers to grant. The card itself still needs its answer. */
export function adoptOffer(ctx: Ctx, reviewId: string): Promise<Policy> {
  return changePolicy(ctx, async (current, tx) => {
    const [held] = await tx.db
      .select({ card: calls.card })
      .from(reviews)
      .leftJoin(calls, eq(calls.pk, reviews.callPk))
      .where(and(eq(reviews.id, reviewId), eq(reviews.projectPk, ctx.actor.project.pk)));
    if (!held) throw new Problem("not_found", "This project has no review with that id.");
    if (!held.card?.offer.length)
      throw new Problem("conflict", "This review offers no grant, so there is nothing to make a rule of.");
    return withAllowRules(current, held.card.offer);
  });
}
