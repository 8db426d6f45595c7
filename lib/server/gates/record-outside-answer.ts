import { and, eq } from "drizzle-orm";
import { events, type ReviewRow, reviews } from "@/db/schema";
import { type OutsideAnswerInput, stageLabel } from "@/lib/contract/gates";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { findByIdentity } from "@/lib/server/reviews/find-by-identity";
import { lockRunForWriter } from "@/lib/server/runs/load";
import { sameJson } from "@/lib/text/json";
import { gateIdentity } from "./series";

/** What the bridge itself would have written for a review that has closed. */
function ownAnswer(review: ReviewRow | undefined, runStopped: boolean): string | undefined {
  if (review?.status !== "decided") return review?.status === "expired" || runStopped ? "abort" : undefined;
  // A yes that was taken back before the bridge had it was written as a refusal.
  const { takenBackAt, collectedAt, outcome } = review;
  if (takenBackAt && !(collectedAt && collectedAt < takenBackAt)) return outcome === "stop" ? "abort" : "reject";
  return review.decision?.action;
}

/** Takes note of a response file. Unless it is what Holdpoint answered, it is shown as unverified, and never as a decision. */
export async function recordOutsideAnswer(ctx: Ctx, runId: string, input: OutsideAnswerInput) {
  const { request_id, action } = input;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const review = await findByIdentity(tx, run, gateIdentity(request_id));
    const own = ownAnswer(review, run.status === "stopped");
    const isOwn =
      action === own && (action !== "edit" || sameJson(input.edits, review?.decision?.edits) || review?.erasedAt);
    if (isOwn || (action === "abort" && run.status === "stopped")) return { verified: true, contradicts: false };

    const noted = await tx.db
      .select({ data: events.data })
      .from(events)
      .where(and(eq(events.runPk, run.pk), eq(events.type, "gate.answered_elsewhere")));
    if (!noted.some(({ data }) => data.request_id === request_id && data.action === action)) {
      if (review) await withdrawReviews(tx, ctx.actor, eq(reviews.id, review.id), "withdrawn");
      const data = { request_id, stage: stageLabel(input), action, contradicts: review && own };
      tx.record({ type: "gate.answered_elsewhere", by: ctx.actor, run, reviewId: review?.id, data });
    }
    return { verified: false, contradicts: Boolean(review && own) };
  });
}
