import { setImmediate as nextTurn } from "node:timers/promises";
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { calls, runs } from "@/db/schema";
import type { PolicyInput, PolicyPreview, Trial, TrialInput } from "@/lib/contract/policy";
import { summariseCall } from "@/lib/rules/calls/summary";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { contextOf } from "@/lib/server/calls/record";
import { findWarnings } from "./warnings";

/** The route that a call would take in a fresh supervised run. Nothing is run or stored. */
export async function tryCall(ctx: Ctx, input: TrialInput): Promise<Trial> {
  requireRole(ctx.actor, "viewer");
  const rules = input.rules ?? ctx.actor.project.policy.rules;
  const assessment = assess(input, contextOf(ctx, { agent: input.agent ?? "", details: {} }, input, rules));
  const { verdict, consent } = routeAlone(assessment, rules);
  const deciding = consent.denying ?? consent.asking ?? (verdict.route === "allow" ? consent.allowing : undefined);
  return {
    route: verdict.route,
    reason: verdict.reason,
    class: assessment.classing.class,
    rule: deciding ? rules.indexOf(deciding) : null,
    risks: consent.concerns,
    findings: consent.findings,
    grant: (verdict.route === "review" && consent.offer.map(({ words }) => words).join("; ")) || null,
  };
}

const RECENT_RUNS = 200;
const RECENT_CALLS = 1_000;
const MAX_ARGS_BYTES = 64 * 1024;
const MAX_CHANGES = 50;

/** Where many stored calls are classed again, the rare huge ones are left out. */
export const isSmallCall = sql`octet_length(${calls.args}) <= ${MAX_ARGS_BYTES}`;

/** Which of the project's recent calls other rules would have routed differently, leaving aside grants and failures. */
export async function previewPolicy(ctx: Ctx, { rules, two_person }: PolicyInput): Promise<PolicyPreview> {
  const { actor, db } = ctx;
  requireRole(actor, "admin");
  const recentRuns = await db
    .select()
    .from(runs)
    .where(eq(runs.projectPk, actor.project.pk))
    .orderBy(desc(runs.createdAt))
    .limit(RECENT_RUNS);
  const byPk = new Map(recentRuns.map((run) => [run.pk, run]));
  const recent = await db
    .select({ runPk: calls.runPk, tool: calls.tool, args: calls.args, context: calls.context })
    .from(calls)
    .where(and(inArray(calls.runPk, [...byPk.keys()]), isSmallCall))
    .orderBy(desc(calls.pk))
    .limit(RECENT_CALLS);

  const changes = new Map<string, PolicyPreview["changes"][number]>();
  for (const [index, { runPk, tool, args, context }] of recent.entries()) {
    // Agents are waiting on this process too.
    if (index % 50 === 49) await nextTurn();
    const assessment = assess(
      { ...context, tool, args },
      contextOf(ctx, byPk.get(runPk) ?? { agent: "", details: {} }, context, rules),
    );
    const [before, after] = [
      routeAlone(assessment, actor.project.policy.rules).verdict,
      routeAlone(assessment, rules).verdict,
    ];
    if (before.route === after.route) continue;
    // The stored summary is of the arguments after any edit, and it is the proposed ones that were routed.
    const summary = summariseCall(args, byPk.get(runPk)?.details.workspace);
    const key = [tool, summary, before.route, after.route].join("\n");
    const count = (changes.get(key)?.count ?? 0) + 1;
    changes.set(key, {
      tool,
      summary,
      count,
      before: { route: before.route, reason: before.reason },
      after: { route: after.route, reason: after.reason },
    });
  }
  const all = [...changes.values()].sort((a, b) => b.count - a.count);
  return {
    calls: recent.length,
    warnings: await findWarnings(ctx, { rules, two_person }),
    changed: all.reduce((sum, { count }) => sum + count, 0),
    changes: all.slice(0, MAX_CHANGES),
  };
}
