import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import { type ReviewRow, reviews, statementTime } from "@/db/schema";
import { createClaimLoop } from "@/lib/server/base/claim-loop";
import type { Services } from "@/lib/server/base/ctx";
import { consultModel, settleOpinion } from "./consult";

/** Any replica may claim a review for the model. A claim that its replica drops just runs out. */
async function claimForModel(ctx: Services, room: number): Promise<ReviewRow[]> {
  const { db, model } = ctx;
  if (!model) return [];
  const unclaimed = and(isNotNull(reviews.modelUntil), eq(reviews.modelClaimed, false));
  const next = db
    .select({ pk: reviews.pk })
    .from(reviews)
    .where(unclaimed)
    .orderBy(reviews.modelUntil)
    .limit(room)
    .for("update", { skipLocked: true });
  return db.update(reviews).set({ modelClaimed: true }).where(inArray(reviews.pk, next)).returning();
}

export const createModelLoop = (ctx: Services) =>
  createClaimLoop(ctx, {
    claim: (room) => claimForModel(ctx, room),
    work: (review: ReviewRow) => consultModel(ctx, review),
  });

/** Also where no model is configured, since one may have been when the review opened. */
export async function passOnOverdue(ctx: Services): Promise<void> {
  const overdue = await ctx.db.select().from(reviews).where(lte(reviews.modelUntil, statementTime)).limit(50);
  for (const review of overdue) await settleOpinion(ctx, review, { error: "It did not answer in time." });
}
