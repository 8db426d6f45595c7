import type { CallRoute, Hints, RouteReason } from "@/lib/contract/calls";
import type { Mode } from "@/lib/contract/modes";
import type { ReviewKind } from "@/lib/contract/reviews";
import type { Classing } from "@/lib/rules/calls/class-call";
import { planChanged } from "@/lib/rules/calls/plans";
import type { Consent } from "@/lib/rules/policy/consent";
import { isOverLimit } from "@/lib/rules/policy/limits";
import { namesApprovers } from "@/lib/rules/reviews/approvers";
import { isOperationStopped, LIMITS, type Recovery } from "./state";

export type Proposal = Hints & {
  taskId: string;
  fingerprint: string;
  classing: Classing;
  consent: Consent;
  hold?: boolean;
  /** A person has just approved this very call at the hook that it passed on its way to the MCP proxy. */
  approvedAtHook?: boolean;
  plan_before?: unknown;
  plan_after?: unknown;
};

export type Circumstances = {
  run: { ended: boolean; paused: boolean; mode: Mode };
  /** Whether a card about this task's stopped episode has gone unanswered. */
  stopCardExpired: boolean;
  hasModel: boolean;
  overBudget?: boolean;
  /** This very proposal was allowed before, and has been counted. */
  wasAllowed?: boolean;
};

export type Verdict = {
  route: CallRoute;
  reason: RouteReason;
  kind?: ReviewKind;
  /** The recovery reviewer sees the review first. */
  toModel?: boolean;
  /** In an unsupervised run or a pilot, the route that it would have taken. */
  wouldBe?: Verdict;
};

const allow = (reason: RouteReason): Verdict => ({ route: "allow", reason });

/** Why a call asks for the parts that no rule or grant covers, if it has any. */
export function reasonOfUncovered({ uncovered, asksByDefault }: Consent): RouteReason | undefined {
  if (uncovered.length === 0) return undefined;
  if (uncovered.some((part) => part.class === "risky")) return "high_risk";
  return asksByDefault ? "no_rule_allows" : "unknown";
}

/** A call counts towards its limits if it passes without a person, or would have under supervision. */
export function countsTowardsLimits(verdict: Verdict): boolean {
  const { route, reason, toModel = false } = verdict.wouldBe ?? verdict;
  return (route === "allow" && reason !== "approved_at_hook") || toModel;
}

/**
 * The routing table: the first line that applies, here and in the two functions below.
 * It counts towards the failure limits in `recovery` as it goes.
 */
export function routeProposal(recovery: Recovery, call: Proposal, around: Circumstances): Verdict {
  const { run } = around;
  const { denying, askingRules } = call.consent;
  if (run.ended) return { route: "stop", reason: "run_ended" };
  if (denying) return { route: "deny", reason: "rule" };
  const isHeld = run.paused || call.hold || call.fingerprint in recovery.questions;
  // An agent chooses its run's mode, so no mode may spare it a rule's approvers.
  if (run.mode === "unsupervised" && !isHeld && !askingRules.some(namesApprovers))
    return { ...allow("unsupervised"), wouldBe: routeSupervised(recovery.copyOf(call.taskId), call, around) };
  return routeSupervised(recovery, call, around);
}

function routeSupervised(recovery: Recovery, call: Proposal, around: Circumstances): Verdict {
  if (!around.overBudget) return routeWithinBudget(recovery, call, around);
  // A card has this reason alone only if nothing else holds its call, because an extension lets such cards go.
  if (routeWithinBudget(recovery.copyOf(call.taskId), call, around).route === "allow")
    return { route: "review", reason: "over_budget", kind: "tool" };
  return { ...routeWithinBudget(recovery, call, around), toModel: false };
}

function routeWithinBudget(recovery: Recovery, call: Proposal, around: Circumstances): Verdict {
  const { run } = around;
  const { classing, consent, fingerprint, taskId } = call;
  const task = recovery.task(taskId);
  const review = (reason: RouteReason, kind: ReviewKind = task.active ? "recovery" : "tool"): Verdict => ({
    route: "review",
    reason,
    kind,
  });

  const overLimit = isOverLimit(consent);
  const needsNobody = !consent.asking && !overLimit && consent.uncovered.length === 0 && consent.grantIds.length === 0;
  const wasQuestioned = fingerprint in recovery.questions;
  if (classing.class === "read" && needsNobody && !call.hold && !wasQuestioned && call.plan_after === undefined)
    return allow("routine");
  if (run.paused) return review("run_paused");
  if (recovery.refusals[fingerprint]) return review("refused_before");

  if (!task.stop && isOperationStopped(task, fingerprint)) {
    if (++task.stoppedProposals < LIMITS.stopped_op_retries) return { route: "deny", reason: "operation_failures" };
    recovery.stop(taskId, "stopped_op_retries");
  }
  if (task.stop) return around.stopCardExpired ? { route: "stop", reason: task.stop } : review(task.stop, "recovery");

  if (planChanged(call.plan_before, call.plan_after)) return review("plan_change", "plan");
  if (call.approvedAtHook && !overLimit && !call.hold && !wasQuestioned) return allow("approved_at_hook");
  if (consent.asking) return review("rule");
  if (overLimit) return review("over_limit");
  if (call.hold) return review("harness_asks");
  const uncovered = reasonOfUncovered(consent);
  if (uncovered) return review(uncovered);
  if (wasQuestioned) return review("asked_before");
  if (consent.grantIds.length > 0) return allow("grant");

  const failure = task.active ? task.failure : undefined;
  if (!failure) return allow("routine");
  const repeats = failure.fingerprint === fingerprint;
  if (repeats && classing.class === "check" && failure.safe_retry_left) {
    task.failure = { ...failure, safe_retry_left: 0 };
    if (!around.wasAllowed) recovery.count("rule_continues");
    return allow("safe_retry");
  }
  const toModel = around.hasModel && run.mode !== "human" && classing.class !== "risky";
  if (call.strategy_changed || call.expanded_scope) return { ...review("strategy_change"), toModel };
  if (repeats && classing.class === "change" && toModel) return { ...review("repeated_change"), toModel };
  if (!around.wasAllowed) recovery.count("rule_continues");
  return allow("routine");
}
