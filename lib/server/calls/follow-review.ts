import { and, eq } from "drizzle-orm";
import { type RunRow, reviews } from "@/db/schema";
import { invalidField } from "@/lib/contract/problem";
import type { ActorTx } from "@/lib/server/base/transaction";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { currentReview } from "@/lib/server/reviews/load";
import { takeBack } from "@/lib/server/reviews/take-back";

/** An approval is for what its card showed. When the agent asks again because that has changed, the first can no longer be used. */
export async function retireFollowed(tx: ActorTx, run: RunRow, id: string): Promise<void> {
  const named = and(eq(reviews.id, id), eq(reviews.runPk, run.pk));
  if ((await tx.db.$count(reviews, named)) === 0) throw invalidField("follows", "This run has no review with that id.");
  const review = await currentReview(tx, id);
  if (review.status === "pending") await withdrawReviews(tx, tx.actor, named, "withdrawn");
  else if (
    review.outcome === "proceed" &&
    (await tx.reviewHooks[review.kind].wasActedOn?.(tx, { run, review })) === false
  )
    await takeBack(tx, tx.actor, run, review, {
      cause: "changed",
      why: "what the call would do changed after its card was shown.",
    });
}
