import { and, eq, gt } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { endRunIfTold } from "./end-run";

export const gate: ReviewHooks = {
  onDecision: endRunIfTold,
  // A yes to an edited artifact must not come to read as a yes to the original.
  yesNeedsItsText: (_tx, { review }) => review.action === "edit",
  async objectToRenewal(tx, { run, review }) {
    const later = and(eq(reviews.runPk, run.pk), eq(reviews.series, review.series ?? ""), gt(reviews.pk, review.pk));
    return (await tx.db.$count(reviews, later)) > 0 ? "A later attempt has replaced this one." : undefined;
  },
};
