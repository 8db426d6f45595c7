import { and, eq, isNull } from "drizzle-orm";
import { dbNow, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { type Actor, actsAsAgent } from "@/lib/server/access/actor";
import type { Tx } from "@/lib/server/transaction";

type Run = Pick<RunRow, "pk" | "id" | "projectPk" | "ownerId">;

/** Only the run's own agent collects an answer. A person or another key that looks at it does not. */
export function collects(actor: Actor, run: Run, review: ReviewRow): boolean {
  const isItsAgent = actor.id === run.ownerId && actsAsAgent(actor, run);
  return isItsAgent && review.status !== "pending" && review.collectedAt === null;
}

export async function collect(tx: Tx, actor: Actor, run: Run, review: ReviewRow): Promise<ReviewRow> {
  if (!collects(actor, run, review)) return review;
  const [noted] = await tx.db
    .update(reviews)
    .set({ collectedAt: dbNow, collectBy: null })
    .where(and(eq(reviews.pk, review.pk), isNull(reviews.collectedAt)))

    // The yes may have been taken back since it was read.
    .returning({ collectedAt: reviews.collectedAt, outcome: reviews.outcome, message: reviews.message });
  if (noted) tx.record({ type: "review.collected", by: actor, run, reviewId: review.id });
  return { ...review, ...noted };
}
