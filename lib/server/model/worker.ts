import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import { type ReviewRow, reviews, statementTime } from "@/db/schema";
import type { Services } from "@/lib/server/base/ctx";
import { createLeaseLoop } from "@/lib/server/base/lease-loop";
import { consultModel, settleOpinion } from "./consult";

/** Any replica may lease a review for the model. A lease that its replica drops just runs out. */
async function leaseForModel(ctx: Services, room: number): Promise<ReviewRow[]> {
  const { db, model } = ctx;
  if (!model) return [];
  const unleased = and(isNotNull(reviews.modelUntil), eq(reviews.modelLeased, false));
  const next = db
    .select({ pk: reviews.pk })
    .from(reviews)
    .where(unleased)
    .orderBy(reviews.modelUntil)
    .limit(room)
    .for("update", { skipLocked: true });
  return db.update(reviews).set({ modelLeased: true }).where(inArray(reviews.pk, next)).returning();
}

export const createModelLoop = (ctx: Services) =>
  createLeaseLoop(ctx, {
    lease: (room) => leaseForModel(ctx, room),
    work: (review: ReviewRow) => consultModel(ctx, review),
  });

/** This runs even if no model is configured, because one may have been when the review opened. */
export async function passOnOverdue(ctx: Services): Promise<void> {
  const overdue = await ctx.db.select().from(reviews).where(lte(reviews.modelUntil, statementTime)).limit(50);
  for (const review of overdue) await settleOpinion(ctx, review, { error: "It did not answer in time." });
}
