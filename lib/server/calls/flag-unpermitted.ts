import { eq } from "drizzle-orm";
import { attempts, type RunRow, reviews } from "@/db/schema";
import { triggerEffect } from "@/lib/rules/steps/triggers";
import { only } from "@/lib/server/base/queries";
import type { ActorTx } from "@/lib/server/base/transaction";
import { announceUnpermittedCall } from "@/lib/server/outbox/announce";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { openReview } from "@/lib/server/reviews/open-review";
import { whyNoRoom } from "@/lib/server/reviews/waiting-limits";
import { updateAttempt } from "@/lib/server/steps/load";
import { openStepReview } from "@/lib/server/steps/open-step-review";
import { REASON_TEXT } from "@/lib/wording/labels";
import type { KnownCall } from "./load";

/** Names the card about a call that belongs to no step, so that erasing the call finds it. */
export const unpermittedIdentity = (callId: string): string => `unpermitted:${callId}`;

/** Flags the step of a call that ran although it was not allowed, and brings it before a person. */
export async function flagUnpermitted(tx: ActorTx, run: RunRow, call: KnownCall): Promise<void> {
  const { actor } = tx;
  // The result must be kept even when no card can be opened for it.
  const asks =
    run.status === "running" &&
    run.mode !== "unsupervised" &&
    triggerEffect(actor.project.policy, "unpermitted_call") === "ask" &&
    !(await whyNoRoom(tx, run));
  await announceUnpermittedCall(tx, run);
  const ask = { kind: "step", timeoutSeconds: actor.project.policy.deadlines.step } as const;
  if (!call.attemptPk) {
    if (!asks) return;
    const title = `${call.tool} ${call.summary}`;
    await openReview(tx, actor, run, {
      ...ask,
      title,
      reasons: ["unpermitted_call"],
      risk: "high",
      actions: ["continue", "stop"],
      identity: unpermittedIdentity(call.id),
      request: {
        call_id: call.id,
        triggers: ["unpermitted_call"],
        question: `${REASON_TEXT.unpermitted_call}: ${title}`,
      },
    });
    return;
  }
  const stored = only(await tx.db.select().from(attempts).where(eq(attempts.pk, call.attemptPk)));
  // A step that is still under way gets the trigger, and its card, when it reports.
  const triggers = stored.triggers && [...new Set([...stored.triggers, "unpermitted_call" as const])];
  const attempt = await updateAttempt(tx, stored, { flagged: true, triggers, summary: null });
  if (!triggers || !asks) return;
  // A card must not change while someone reads it, so one that is waiting gives way to a new one.
  await withdrawReviews(tx, actor, eq(reviews.attemptPk, attempt.pk), "withdrawn");
  await openStepReview(tx, actor, run, attempt, { ...ask, reasons: triggers });
}
