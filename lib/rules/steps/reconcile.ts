import type { Commitment, Report } from "@/lib/contract/checkpoint";
import { type Reason, type Risk, TRIGGERS, type Trigger } from "@/lib/contract/reviews";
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

/** The tools that ran under a step, and the triggers that its evidence fires. */
export type Observations = { tools: { tool: string; readOnly: boolean }[]; triggers: readonly Trigger[] };

const NOTHING_OBSERVED: Observations = { tools: [], triggers: [] };

export function observedOutsidePlan(planned: readonly string[], { tools }: Pick<Observations, "tools">): string[] {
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
    // An agent that says it did not meet its commitment has flagged the step itself.
    failing_check: observed.triggers.includes("failing_check") && post.met_commitment !== false,
  };
  return TRIGGERS.filter((trigger) => fired[trigger] ?? observed.triggers.includes(trigger));
}

/** High when the agent did what it had not announced, or the evidence contradicts it; low when it only voiced doubt beforehand. */
export function stepRisk(reasons: readonly Reason[]): Risk {
  const any = (...wanted: Reason[]) => wanted.some((reason) => reasons.includes(reason));
  if (
    any(
      "scope_deviation",
      "unplanned_tools",
      "failing_check",
      "unpermitted_call",
      "contradicted_claim",
      "weakened_check",
    )
  )
    return "high";
  return any("commitment_not_met", "concerns_raised", "unexpected_results", "agent_paused", "unsupported_claim")
    ? "medium"
    : "low";
}
