import { eq } from "drizzle-orm";
import { dbNow, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import type { DecisionInput } from "@/lib/contract/reviews";
import { type Resolution, YES_LASTS_SECONDS } from "@/lib/rules/reviews/kind";
import type { Identity } from "@/lib/server/access/actor";
import { answerCall } from "@/lib/server/calls/answer-call";
import { announceClosed } from "@/lib/server/notifications/outbox";
import { only, secondsFromNow } from "@/lib/server/queries";
import { closeRun } from "@/lib/server/runs/lifecycle";
import { digest } from "@/lib/server/tokens";
import type { Tx } from "@/lib/server/transaction";

export const answerOf = ({ action, note, edits, answers }: DecisionInput) => ({
  action,
  note: note ?? null,
  edits: edits ?? null,
  answers: answers ?? null,
});

/** Closes a pending review, for a person or a model. The caller holds the locks of run and review. */
export async function applyDecision(
  tx: Tx,
  by: Identity,
  run: RunRow,
  review: ReviewRow,
  input: DecisionInput,
  resolution: Resolution,
): Promise<ReviewRow> {
  const { outcome, message, effects = [] } = resolution;
  const decided = only(
    await tx.db
      .update(reviews)
      .set({
        status: "decided",
        outcome,
        message,
        decision: { ...answerOf(input), decided_by: { type: by.type, name: by.name } },
        decidedById: by.id,
        closedAt: dbNow,
        collectBy: outcome === "proceed" && review.callPk ? secondsFromNow(YES_LASTS_SECONDS) : null,
        modelUntil: null,
        // A refusal decides alone.
        votes: outcome === "proceed" ? review.votes : [],
      })
      .where(eq(reviews.pk, review.pk))
      .returning(),
  );
  tx.record({
    type: "review.decided",
    by,
    run,
    reviewId: review.id,
    data: {
      action: input.action,
      outcome,
      request_digest: digest(review.request),
      answer_digest: digest(answerOf(input)),
    },
  });
  await announceClosed(tx, review);
  for (const effect of effects) {
    if (effect.type === "end_run") await closeRun(tx, by, run, effect.status);
    else await answerCall(tx, by, run, review, effect);
  }
  return decided;
}
