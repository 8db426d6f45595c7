import { eq, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { dbNow, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { type Actor, actsAsAgent } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import type { Locked } from "@/lib/server/base/review-hooks";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { recheckApproval } from "./take-back";

/** Only the run's own agent collects an answer. A person or another key that looks at it does not. */
export const isItsAgent = (actor: Actor, run: Pick<RunRow, "creatorId">): boolean =>
  actor.id === run.creatorId && actsAsAgent(actor, run);

const noteCollected = prepared((db) =>
  db
    .update(reviews)
    .set({ collectedAt: dbNow, collectBy: null })
    .where(eq(reviews.pk, sql.placeholder("pk")))
    .returning({ collectedAt: reviews.collectedAt, collectBy: reviews.collectBy }),
);

/** Every answer reaches an agent through here, which is where a yes is checked for the last time. The caller holds the run's lock. */
export async function collect(tx: ActorTx, run: RunRow, asRead: ReviewRow): Promise<ReviewRow> {
  const review = await recheckApproval(tx, run, asRead);
  if (!isItsAgent(tx.actor, run) || review.status === "pending" || review.collectedAt) return review;
  tx.record({ type: "review.collected", by: tx.actor, run, reviewId: review.id });
  const noted = await noteCollected(tx.db, { pk: review.pk });
  return { ...review, ...only(noted) };
}

/**
 * Collects a decision in its own transaction, for an agent that is waiting in this process. That spares the agent a
 * second commit. If anyone's access has changed since the agent was identified, it wakes and collects for itself.
 */
export async function collectForSleeper(tx: Tx, { run, review }: Locked): Promise<ReviewRow> {
  const sleeper = tx.waiters.agentAsleepOn(review.id);
  if (review.status === "pending" || sleeper?.actor.standing?.version !== tx.accessVersion) return review;
  // Without its standing, so that a change to the agent's access cannot fail the person's decision.
  const collected = collect({ ...tx, actor: { ...sleeper.actor, standing: undefined } }, run, review);
  sleeper.promise(tx.committed.then((committed) => (committed ? collected : undefined)));
  return collected;
}
