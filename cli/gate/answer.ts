import type { GateResponse } from "@/lib/formats/gate-files";
import { knownOutcome } from "@/sdk/reviews";
import type { Review } from "@/sdk/types";

/** A closed review as a response file says it. Only `outcome` counts, because a yes can be taken back after it is given. */
export function responseTo(review: Pick<Review, "outcome" | "message" | "decision">): GateResponse {
  const { message, decision } = review;
  const outcome = knownOutcome(review.outcome);
  if (outcome !== "proceed") {
    const action = outcome === "revise" ? "reject" : "abort";
    return { action, reason: (decision?.action === action ? decision.note : message) ?? undefined };
  }
  const reason = decision?.note ?? undefined;
  if (decision?.action !== "edit") return { action: "approve", reason };
  // A released server still says `proceed` for an edit that has been erased.
  return typeof decision.edits?.stage_output === "string"
    ? { action: "edit", reason, edits: decision.edits }
    : { action: "abort", reason: "The approved edit was erased, so there is nothing to go on with." };
}
