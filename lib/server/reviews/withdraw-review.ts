import { eq } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { Review } from "@/lib/contract/reviews";
import { requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { withdrawReviews } from "./close-unanswered";
import { currentReview, lockReview } from "./load";
import { toReview } from "./shape";

/** A review that has already closed stays as it is. */
export async function withdrawReview(ctx: Ctx, id: string): Promise<Review> {
  return transact(ctx, async (tx) => {
    const { run } = await lockReview(tx, id);
    requireRunWriter(ctx.actor, run);
    await withdrawReviews(tx, ctx.actor, eq(reviews.id, id), "withdrawn");
    return toReview(tx, await currentReview(tx, id), run);
  });
}
