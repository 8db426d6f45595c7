import type { Outcome, ReviewKind, ReviewStatus } from "@/lib/contract/reviews";
import type { RunStatus } from "@/lib/contract/runs";
import type { AttemptState } from "@/lib/contract/timeline";

type LatestReview = { kind: ReviewKind; status: ReviewStatus; outcome: Outcome | null } | null;

/** Approving a plan lets the work start. It does not accept the result. */
const isApprovedPlan = (review: LatestReview) => review?.kind === "plan" && review.outcome === "proceed";

export function stepOutcome(review: LatestReview, runStatus: RunStatus): Outcome | null {
  if (review && !isApprovedPlan(review)) return review.outcome;
  return runStatus === "stopped" ? "stop" : "proceed";
}

export function attemptState(attempt: {
  review: LatestReview;
  reported: boolean;
  flagged: boolean;
  /** The agent said that it met its commitment. */
  confirmed: boolean;
  hasUnmendedFailure: boolean;
  hasWaitingCall: boolean;
  /** The run is live, and no later attempt of the step has begun. */
  mayStillReport: boolean;
}): AttemptState {
  const { review } = attempt;
  if (review?.status === "pending" || attempt.hasWaitingCall) return "waiting";
  if (review && !isApprovedPlan(review)) {
    if (review.status !== "decided") return "flagged";
    return review.outcome === "proceed" ? "accepted" : review.outcome === "revise" ? "revised" : "stopped";
  }
  if (attempt.flagged) return "flagged";
  // Failed calls do not mark a step that went on to meet its commitment.
  if (attempt.reported) return attempt.confirmed ? "clean" : attempt.hasUnmendedFailure ? "troubled" : "unconfirmed";
  return attempt.mayStillReport ? "running" : "unfinished";
}
