import type { Policy, RuleEffect } from "@/lib/contract/policy";

export const EFFECT_TEXT: Record<RuleEffect, string> = { allow: "Allow", ask: "Ask", deny: "Deny" };

export const TWO_PERSON_TEXT: Record<Policy["two_person"], string> = {
  never: "One person approves",
  high_risk: "Two people approve what is high risk",
  always: "Two people approve everything",
};
