import type { Action, Reason, ReviewKind, ReviewSummary, Risk } from "./reviews";
import type { Mode, RunStatus } from "./runs";

// What people read in place of enum values, in the dashboard and the terminal alike.

export const REASON_TEXT: Record<Reason, string> = {
  concerns_raised: "Raised a concern",
  commitment_not_met: "Missed its commitment",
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
};

export const KIND_TEXT: Record<ReviewKind, string> = { step: "Step", plan: "Plan", question: "Question" };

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

const ACTION_DONE: Record<Action, string> = {
  continue: "Approved",
  answer: "Answered",
  reorient: "Reoriented",
  revise: "Sent back",
  stop: "Stopped",
};

/** "Approved by Admin", "Expired", "Waiting". */
export function describeStatus({ status, decision }: Pick<ReviewSummary, "status" | "decision">): string {
  if (decision) return `${ACTION_DONE[decision.action]} by ${decision.decided_by.name}`;
  return status === "pending" ? "Waiting" : status === "expired" ? "Expired" : "Withdrawn";
}

export function describeUncollected(action: Action): string {
  return `${ACTION_DONE[action]}, not collected`;
}

const MOST_TELLING: readonly Reason[] = ["scope_deviation", "unplanned_tools", "commitment_not_met", "agent_paused"];

/** The one reason to show where there is room for one, with a count of the rest. */
export function describeReasons(reasons: readonly Reason[]): string {
  const lead = MOST_TELLING.find((reason) => reasons.includes(reason)) ?? reasons[0];
  if (!lead) return "";
  return reasons.length > 1 ? `${REASON_TEXT[lead]} +${reasons.length - 1}` : REASON_TEXT[lead];
}
