import { eq } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { Review } from "@/lib/contract/reviews";
import { type Actor, requireRunWriter } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";
import { withdrawReviews } from "./close-unanswered";
import { currentReview, lockReview } from "./load";
import { toReview } from "./shape";

/** A review that has already closed stays as it is. */
export async function withdrawReview(actor: Actor, id: string): Promise<Review> {
  return transact(async (tx) => {
    const { run } = await lockReview(tx, actor, id);
    requireRunWriter(actor, run);
    await withdrawReviews(tx, actor, eq(reviews.id, id), "withdrawn");
    return toReview(await currentReview(tx, id), run);
  });
}
