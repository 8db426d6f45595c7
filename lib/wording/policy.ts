import { defaultEffectOf, type Policy, type RuleEffect, type TriggerEffect } from "@/lib/contract/policy";
import type { Trigger } from "@/lib/contract/reviews";

export const EFFECT_TEXT: Record<RuleEffect, string> = { allow: "Allow", ask: "Ask", deny: "Deny" };

export const REVIEWERS_TEXT: Record<NonNullable<Policy["reviewers"]>, string> = {
  anyone: "Any supervisor",
  owner: "The run's owner and the admins",
};

export const TWO_PERSON_TEXT: Record<Policy["two_person"], string> = {
  never: "One person approves",
  high_risk: "Two people approve what is high risk",
  always: "Two people approve everything",
};

export const TRIGGER_EFFECT_TEXT: Record<TriggerEffect, string> = {
  ask: "Ask a person",
  mark: "Only mark it",
  send_back: "Send it back",
};

/** Each continues "When Holdpoint observes that" or "When the agent". */
export const TRIGGER_TEXT: Record<Trigger, string> = {
  contradicted_claim: "the report claims something false",
  weakened_check: "a failing check was skipped or weakened",
  failing_check: "a check was left failing",
  unsupported_claim: "the report claims a check with no proof",
  unpermitted_call: "a call ran although it was not allowed",
  repetition: "one call gave the same result ten times",
  concerns_raised: "raises a concern",
  commitment_not_met: "says that it missed its commitment",
  scope_deviation: "says that it left its scope",
  unexpected_results: "meets something unexpected",
  low_confidence: "has low confidence",
  excess_assumptions: "makes many assumptions",
  unplanned_tools: "uses a tool that it had not planned",
};

export const effectIn = (triggers: Policy["triggers"], trigger: Trigger) =>
  triggers?.[trigger] ?? defaultEffectOf(trigger);
