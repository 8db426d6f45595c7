import { eq } from "drizzle-orm";
import { dbNow, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { type Actor, actsAsAgent } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import type { ActorTx } from "@/lib/server/base/transaction";
import { recheckApproval } from "./take-back";

/** Only the run's own agent collects an answer. A person or another key that looks at it does not. */
export const isItsAgent = (actor: Actor, run: Pick<RunRow, "ownerId">): boolean =>
  actor.id === run.ownerId && actsAsAgent(actor, run);

/** Every answer reaches an agent through here, which is where a yes is checked for the last time. The caller holds the run's lock. */
export async function collect(tx: ActorTx, run: RunRow, asRead: ReviewRow): Promise<ReviewRow> {
  const review = await recheckApproval(tx, run, asRead);
  if (!isItsAgent(tx.actor, run) || review.status === "pending" || review.collectedAt) return review;
  tx.record({ type: "review.collected", by: tx.actor, run, reviewId: review.id });
  const noted = await tx.db
    .update(reviews)
    .set({ collectedAt: dbNow, collectBy: null })
    .where(eq(reviews.pk, review.pk))
    .returning({ collectedAt: reviews.collectedAt, collectBy: reviews.collectBy });
  return { ...review, ...only(noted) };
}
