import { setImmediate as nextTurn } from "node:timers/promises";
import type { PolicyInput, PolicyPreview, Rule, Trial, TrialInput } from "@/lib/contract/policy";
import { summariseCall } from "@/lib/rules/calls/summary";
import { Tally } from "@/lib/rules/policy/tally";
import { type Assessment, assess, decidingRule, routeAlone } from "@/lib/rules/recovery/assess";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { contextOf } from "@/lib/server/calls/record";
import { isJsonObject } from "@/lib/text/json";
import { describeArguments } from "@/lib/wording/headline";
import { describeApprovers } from "@/lib/wording/rule-sentence";
import { loadRecentCalls, type RecentCall } from "./recent-calls";
import { findWarnings } from "./warnings";

/** The route that a call would take in a fresh supervised run, with every limit unused. Nothing is run or stored. */
export async function tryCall(ctx: Ctx, input: TrialInput): Promise<Trial> {
  requireRole(ctx.actor, "viewer");
  const rules = input.rules ?? ctx.actor.project.policy.rules;
  const assessment = assess(input, contextOf(ctx, { agent: input.agent ?? "", details: {} }, input, rules));
  const { verdict, consent } = routeAlone(assessment, rules);
  const deciding = decidingRule({ verdict, consent });
  return {
    route: verdict.route,
    reason: verdict.reason,
    class: assessment.classing.class,
    rule: deciding ? rules.indexOf(deciding) : null,
    further_rules: consent.denying ? [] : consent.askingRules.slice(1).map((rule) => rules.indexOf(rule)),
    risks: consent.concerns,
    findings: consent.findings,
    grant: (verdict.route === "review" && consent.offer.map(({ words }) => words).join("; ")) || null,
  };
}

const MAX_CHANGES = 50;

type Change = PolicyPreview["changes"][number];

/** Returns a function that routes calls under these rules. Give it the oldest first, since each uses up limits and grants. */
function replayUnder(rules: readonly Rule[]) {
  const tally = new Tally();
  const uses = new Map<string, number>();
  const usesOf = (id: string) => uses.get(id) ?? 0;
  return (assessment: Assessment, { createdAt: at, grants: standing }: RecentCall): Change["before"] => {
    const grants = standing.map((grant) => ({ ...grant, usedUp: usesOf(grant.id) >= (grant.maxUses ?? Infinity) }));
    const { verdict, consent } = routeAlone(assessment, rules, { tally, at, grants });
    if (verdict.reason === "grant") for (const id of consent.grantIds) uses.set(id, usesOf(id) + 1);
    const naming = consent.askingRules.filter(({ approvers, approvals = 1 }) => approvers || approvals > 1);
    const approvers = [...new Set(naming.map(describeApprovers))].sort().join(", and ");
    return {
      route: verdict.route,
      reason: verdict.reason,
      ...(verdict.route === "review" && approvers && { approvers }),
    };
  };
}

/** Which of the project's recent calls other rules would have sent another way, or to other people. Failures are left aside. */
export async function previewPolicy(ctx: Ctx, input: PolicyInput): Promise<PolicyPreview> {
  const { rules, reviewers = ctx.actor.project.policy.reviewers } = input;
  const { actor } = ctx;
  requireRole(actor, "admin");
  const recent = await loadRecentCalls(ctx);
  const [underSaved, underDraft] = [replayUnder(actor.project.policy.rules), replayUnder(rules)];

  const changes = new Map<string, Change>();
  for (const call of recent) {
    // This gives agents' requests a turn, since they share the process.
    await nextTurn();
    const { run, tool, args, context } = call;
    const assessment = assess({ ...context, tool, args }, contextOf(ctx, run, context, rules));
    const [before, after] = [underSaved(assessment, call), underDraft(assessment, call)];
    if (before.route === after.route && before.approvers === after.approvers) continue;
    // The stored summary is of the arguments after any edit, and it is the proposed ones that were routed.
    const summary = summariseCall({ tool, args }, run.details.workspace);
    const key = JSON.stringify([tool, summary, before, after]);
    const inWords = (summary.startsWith("{") && isJsonObject(args) && describeArguments(args)) || summary;
    changes.set(key, { tool, summary: inWords, count: (changes.get(key)?.count ?? 0) + 1, before, after });
  }
  const all = [...changes.values()].sort((a, b) => b.count - a.count);
  return {
    calls: recent.length,
    warnings: await findWarnings(ctx, { ...input, reviewers }),
    changed: all.reduce((sum, { count }) => sum + count, 0),
    changes: all.slice(0, MAX_CHANGES),
  };
}
