import { type Budgets, MEASURES } from "@/lib/contract/budgets";
import type { CallRequest } from "@/lib/contract/calls";
import { invalidField } from "@/lib/contract/problem";
import type { Action, DecisionInput, ReviewKind } from "@/lib/contract/reviews";
import { type JsonObject, sameJson } from "@/lib/text/json";
import { call } from "./call";
import { gate } from "./gate";
import type { KindRules, Resolution } from "./kind";
import { plan } from "./plan";
import { question } from "./question";
import { step } from "./step";

export const KIND_RULES: Record<ReviewKind, KindRules> = { step, plan, tool: call, recovery: call, gate, question };

type Asked = { kind: ReviewKind; actions: readonly Action[]; request: JsonObject };

/** An edit that changes nothing is a plain yes, and must not be recorded, or told to the agent, as an edit. */
export function withoutEmptyEdit(review: Asked, decision: DecisionInput): DecisionInput {
  const { editing } = KIND_RULES[review.kind];
  const isEmpty =
    editing &&
    decision.action === "edit" &&
    [decision.action, editing.unchanged].every((action) => review.actions.includes(action)) &&
    sameJson(decision.edits, editing.original(review.request));
  if (!isEmpty) return decision;
  return { ...decision, action: decision.grant ? "continue_task" : editing.unchanged, edits: undefined };
}

export function resolveDecision(review: Asked, decision: DecisionInput): Resolution {
  if (!review.actions.includes(decision.action)) {
    throw invalidField("action", `This review takes one of: ${review.actions.join(", ")}.`);
  }
  // Fields that do not fit the action are refused and not ignored, because their sender expects them to be applied.
  if (decision.edits && decision.action !== "edit") throw invalidField("edits", "This action takes no edits.");
  if (decision.answers && decision.action !== "answer") throw invalidField("answers", "This action takes no answers.");
  const mayGrant =
    decision.action === "continue_task" || (decision.action === "edit" && review.request.can_bound_grant);
  if (decision.grant && !mayGrant) throw invalidField("grant", "This action makes no grant.");
  const resolution = KIND_RULES[review.kind].resolve(decision, review.request);
  return decision.extend ? withExtension(resolution, decision.extend, review.request) : resolution;
}

function withExtension(resolution: Resolution, extend: Budgets, request: JsonObject): Resolution {
  const { over_budget: past = [] } = request as Partial<CallRequest>;
  if (resolution.outcome !== "proceed" || past.length === 0)
    throw invalidField("extend", "Only a yes to a call that is past a budget extends it.");
  const other = MEASURES.find((measure) => extend[measure] && !past.some((each) => each.measure === measure));
  if (other) throw invalidField(`extend.${other}`, "This card is not about that budget.");
  return { ...resolution, extend };
}
