import type { CallClass, CallRoute, RouteReason } from "@/lib/contract/calls";
import type { ResumeCondition, WorkStatus } from "@/lib/contract/handoffs";
import type { Mode } from "@/lib/contract/modes";
import type { Role } from "@/lib/contract/projects";
import type { Action, Decision, Reason, Result, ReviewKind, ReviewSummary, Risk } from "@/lib/contract/reviews";
import type { RunStatus } from "@/lib/contract/runs";

// What people read in place of enum values, in the dashboard and the terminal alike.

export const REASON_TEXT: Record<Reason, string> = {
  concerns_raised: "Raised a concern",
  commitment_not_met: "Did not deliver what it said it would",
  scope_deviation: "Went outside its scope",
  unexpected_results: "Met something unexpected",
  low_confidence: "Has low confidence",
  excess_assumptions: "Made many assumptions",
  unplanned_tools: "Used a tool it had not planned",
  human_mode: "Every step of this run needs a person",
  run_paused: "The run is paused",
  plan_held: "Wants its plan approved before it starts",
  agent_paused: "Its own supervisor asked for a person",
  question: "Has a question for you",
  failing_check: "Its last check failed",
  unpermitted_call: "A call that was not allowed ran all the same",
  contradicted_claim: "The report claims what the evidence shows to be false",
  weakened_check: "Weakened a check that had failed",
  unsupported_claim: "The report claims a check that the evidence does not show",
  repetition: "Repeated the same call with the same result",
  episode_failures: "Failed six times without progress",
  check_loop: "Its checks keep failing",
  review_rejects: "The reviewing model turned it down three times",
  stopped_op_retries: "Keeps proposing a call that failed three times",
  refused_before: "A person refused this call before",
  asked_before: "A person asked the agent about this call",
  plan_change: "Wants to change its plan",
  rule: "A rule of this project asks about it",
  high_risk: "The call is risky",
  unknown: "Holdpoint does not know what the call does",
  no_rule_allows: "No rule allows this call",
  over_limit: "A rule's limit is reached",
  strategy_change: "Wants a new strategy or a wider scope after a failure",
  harness_asks: "The agent's own program asks for a person",
  over_budget: "The run is past its budget",
  stage_gate: "A stage is done, and the next waits for a person",
  repeated_change: "Repeats the change that just failed",
};

export const ROUTE_REASON_TEXT: Record<RouteReason, string> = {
  ...REASON_TEXT,
  rule: "A rule of this project applies",
  run_ended: "The run has ended",
  unsupervised: "The run is unsupervised",
  pilot: "Only the pilot let it through",
  routine: "Routine",
  offline: "Passed while Holdpoint was away",
  operation_failures: "This call has failed three times",
  grant: "Covered by a grant",
  approved_at_hook: "A person approved this call when it passed the hook",
  safe_retry: "One retry of a failed check",
  too_many_waiting: "Too many reviews were waiting already",
  already_run: "This call was already run",
  approval_lapsed: "The approval of this call is too old",
};

export const ROUTE_TEXT: Record<CallRoute, string> = {
  allow: "Allowed",
  review: "Asks a person",
  deny: "Denied",
  stop: "Stopped",
};

export const CLASS_TEXT: Record<CallClass, string> = {
  read: "A read",
  check: "A check",
  change: "A local change",
  unknown: "Unknown",
  risky: "Risky",
};

export const KIND_TEXT: Record<ReviewKind | "handoff", string> = {
  handoff: "Handoff",
  step: "Step",
  plan: "Plan",
  tool: "Tool call",
  recovery: "Recovery",
  gate: "Gate",
  question: "Question",
};

export const RESULT_TEXT: Record<Result, string> = {
  approved: "Approved",
  refused: "Refused",
  asked: "Asked the agent",
  sent_back: "Sent back by Holdpoint",
  by_model: "Decided by the model",
  expired: "Expired",
  withdrawn: "Withdrawn",
  waiting: "Waiting",
};

export const RISK_TEXT: Record<Risk, string> = { high: "High risk", medium: "Medium risk", low: "Low risk" };

export const MODE_TEXT: Record<Mode, string> = {
  unsupervised: "Unsupervised",
  supervised: "Supervised",
  human: "Every step reviewed",
};

export const RUN_STATUS_TEXT: Record<RunStatus, string> = {
  running: "Running",
  completed: "Completed",
  failed: "Failed",
  aborted: "Aborted",
  stopped: "Stopped",
};

export const ROLE_TEXT: Record<Role, string> = { viewer: "Viewer", supervisor: "Supervisor", admin: "Admin" };

export const ACTION_DONE: Record<Action, string> = {
  continue: "Approved",
  continue_task: "Approved for the task",
  edit: "Edited and approved",
  answer: "Answered",
  reorient: "Sent back",
  revise: "Sent back",
  stop: "Stopped",
  approve: "Approved",
  reject: "Rejected",
  abort: "Aborted",
  clarify: "Question asked",
};

/** "Approved by Admin", "Expired", "Waiting". */
export function describeAnswer({ action, grant }: Pick<Decision, "action" | "grant">): string {
  if (action === "edit" && grant) return `${ACTION_DONE.edit}, with a grant`;
  return grant?.whole_run ? "Approved for the run" : ACTION_DONE[action];
}

export const describeVoter = ({ decided_by: { name, via } }: Pick<Decision, "decided_by">): string =>
  via ? `${name} in Slack` : name;

export function describeStatus({
  status,
  decision,
  votes,
}: Pick<ReviewSummary, "status" | "decision" | "votes">): string {
  // Holdpoint sends a step back by itself where the project's policy says so.
  if (decision?.decided_by.type === "system" && decision.action === "reorient") return "Sent back by Holdpoint";
  if (decision) return `${describeAnswer(decision)} by ${votes.map(describeVoter).join(" and ")}`;
  return status === "pending" ? "Waiting" : status === "expired" ? "Expired" : "Withdrawn";
}

export function describeUncollected(action: Action): string {
  return `${ACTION_DONE[action]}, not collected`;
}

const MOST_TELLING: readonly Reason[] = [
  "unpermitted_call",
  "contradicted_claim",
  "weakened_check",
  "failing_check",
  "scope_deviation",
  "unplanned_tools",
  "commitment_not_met",
  "agent_paused",
];

/** The one reason to show where there is room for one, with a count of the rest. */
export function describeReasons(reasons: readonly Reason[]): string {
  const lead = MOST_TELLING.find((reason) => reasons.includes(reason)) ?? reasons[0];
  if (!lead) return "";
  return reasons.length > 1 ? `${REASON_TEXT[lead]} +${reasons.length - 1}` : REASON_TEXT[lead];
}

/** Harnesses name sub-agents and prompts by random ids, which tell a person nothing. */
const isRandomId = (id: string) => /\d/.test(id) && /[\da-f]{7}|[\da-z]{16}/i.test(id);

export function describeTask({ task_id, task_scope_id }: { task_id: string; task_scope_id: string | null }): string {
  const named = isRandomId(task_id) ? "a sub-agent's task" : `task ${task_id}`;
  const task = task_id === "root" ? "the main task" : named;
  if (!task_scope_id) return task;
  return isRandomId(task_scope_id) ? `${task}, during one prompt` : `${task} (${task_scope_id})`;
}

export const WORK_STATUS_TEXT: Record<WorkStatus, string> = {
  WORK_STATUS_OPERATOR: "Needs a person",
  WORK_STATUS_BLOCKED: "Blocked",
  WORK_STATUS_ACTIVE: "Active",
  WORK_STATUS_QUEUED: "Queued",
  WORK_STATUS_DONE: "Done",
};

export const CONDITION_TEXT: Record<ResumeCondition, string> = {
  RESUME_CONDITION_READY: "Safe to resume",
  RESUME_CONDITION_MISSING: "No handoff yet",
  RESUME_CONDITION_STALE: "Out of date",
  RESUME_CONDITION_CONFLICT: "Its handoffs conflict",
  RESUME_CONDITION_INVALID: "A handoff is malformed",
  RESUME_CONDITION_SOURCE_ERROR: "Could not be read",
};
