import type { Commitment, Report } from "@/lib/contract/checkpoint";
import { type Reason, type Risk, TRIGGERS, type Trigger } from "@/lib/contract/reviews";
import type { Mode } from "@/lib/contract/runs";
import { isReadOnlyTool, toolKey } from "@/lib/rules/calls/tool-names";

const MAX_ASSUMPTIONS = 3;

export function compareTools(planned: readonly string[], used: readonly string[]) {
  const plannedKeys = new Set(planned.map(toolKey));
  const usedKeys = new Set(used.map(toolKey));
  const outsidePlan = (tool: string) => !plannedKeys.has(toolKey(tool)) && !isReadOnlyTool(tool);
  return {
    unplanned: planned.length === 0 ? [] : [...new Set(used)].filter(outsidePlan),
    // An agent that lists no tools has not said that it used none.
    unused: used.length === 0 ? [] : planned.filter((tool) => !usedKeys.has(toolKey(tool))),
  };
}

export function isLowConfidence(confidence: string): boolean {
  return /^\s*(very[\s_-]+)?low\b/i.test(confidence);
}

/** What the calls that ran under a step show. */
export type Observations = {
  tools: { tool: string; readOnly: boolean }[];
  lastCheck: { summary: string; passed: boolean } | null;
  /** One of them was proposed and not allowed. */
  unpermitted?: boolean;
};

const NOTHING_OBSERVED: Observations = { tools: [], lastCheck: null };

export function observedOutsidePlan(planned: readonly string[], { tools }: Observations): string[] {
  return compareTools(
    planned,
    tools.filter(({ readOnly }) => !readOnly).map(({ tool }) => tool),
  ).unplanned;
}

export function reconcile(pre: Commitment, post: Report, observed = NOTHING_OBSERVED): Trigger[] {
  const fired: Partial<Record<Trigger, boolean>> = {
    concerns_raised: post.concerns.length > 0,
    commitment_not_met: post.met_commitment === false,
    scope_deviation: post.deviations.length > 0,
    unexpected_results: post.unexpected.length > 0,
    low_confidence: isLowConfidence(pre.confidence),
    excess_assumptions: pre.assumptions.length > MAX_ASSUMPTIONS,
    unplanned_tools:
      compareTools(pre.tools_planned, post.tools_used).unplanned.length +
        observedOutsidePlan(pre.tools_planned, observed).length >
      0,
    failing_check: observed.lastCheck?.passed === false && post.met_commitment !== false,
    unpermitted_call: observed.unpermitted === true,
  };
  return TRIGGERS.filter((trigger) => fired[trigger]);
}

/** Why a reported step goes to a person. Empty when it does not. */
export function reasonsToReview(triggers: readonly Trigger[], run: { mode: Mode; paused: boolean }): Reason[] {
  // A step that would wait in any case says so, or lifting the pause would seem to release it.
  if (run.paused) return [...triggers, "run_paused", ...(run.mode === "human" ? (["human_mode"] as const) : [])];
  if (run.mode === "human") return [...triggers, "human_mode"];
  return run.mode === "supervised" ? [...triggers] : [];
}

/** High when the agent did what it had not announced, or the evidence contradicts it; low when it only voiced doubt beforehand. */
export function stepRisk(reasons: readonly Reason[]): Risk {
  const any = (...wanted: Reason[]) => wanted.some((reason) => reasons.includes(reason));
  if (any("scope_deviation", "unplanned_tools", "failing_check", "unpermitted_call")) return "high";
  return any("commitment_not_met", "concerns_raised", "unexpected_results", "agent_paused") ? "medium" : "low";
}
