import { and, eq } from "drizzle-orm";
import { attempts } from "@/db/schema";
import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { endRunIfTold } from "./end-run";

/** The card about an unpermitted call outside any step has no attempt. */
export const step: ReviewHooks = {
  async onOpening(tx, { review: { id, attemptPk } }) {
    if (attemptPk) await tx.db.update(attempts).set({ reviewId: id }).where(eq(attempts.pk, attemptPk));
  },
  onDecision: endRunIfTold,
  yesNeedsItsText: () => false,
  async objectToRenewal(tx, { review: { id, attemptPk } }) {
    const isLatest =
      !attemptPk || (await tx.db.$count(attempts, and(eq(attempts.pk, attemptPk), eq(attempts.reviewId, id))));
    return isLatest
      ? undefined
      : "A later review of the same attempt has replaced this one. Read the step for its outcome.";
  },
};
