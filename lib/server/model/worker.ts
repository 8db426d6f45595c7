import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import { type ReviewRow, reviews, statementTime } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { settleOpinion } from "./consult";

/** Any replica may claim a review for the model. A claim that its replica drops just runs out. */
export async function claimForModel(room: number): Promise<ReviewRow[]> {
  const { db, model } = runtime();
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

/** Also where no model is configured, since one may have been when the review opened. */
export async function passOnOverdue(): Promise<void> {
  const overdue = await runtime().db.select().from(reviews).where(lte(reviews.modelUntil, statementTime)).limit(50);
  for (const review of overdue) await settleOpinion(review, { error: "It did not answer in time." });
}
