import { eq } from "drizzle-orm";
import { type ReviewRow, reviews } from "@/db/schema";
import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";
import type { Review } from "@/lib/contract/reviews";
import { KIND_RULES } from "@/lib/rules/reviews";
import { requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { requireRunning } from "@/lib/server/runs/load";
import { currentReview, lockReview } from "./load";
import { insertReview } from "./open-review";
import { toReview } from "./shape";

/** The columns that say what a review asks. A renewal copies them, and none of those about its outcome. */
const ASKED = [
  "kind",
  "title",
  "reasons",
  "why",
  "riskRank",
  "actions",
  "request",
  "searchText",
  "unansweredOutcome",
  "attemptPk",
  "callPk",
  "identity",
  "series",
  "follows",
] as const;

/** Asks an expired review again, for as long as the first time unless told otherwise. A retry gets the same renewal. */
export async function renewReview(ctx: Ctx, id: string, timeoutSeconds?: number): Promise<Review> {
  return transact(ctx, async (tx) => {
    const { review, run } = await lockReview(tx, id);
    requireRunWriter(ctx.actor, run);
    const [renewal] = await tx.db.select({ id: reviews.id }).from(reviews).where(eq(reviews.renewedFrom, id));
    if (renewal) return toReview(tx, await currentReview(tx, renewal.id), run);
    if (review.status !== "expired" && !(KIND_RULES[review.kind].resumable && review.outcome === "stop")) {
      throw new Problem("review_not_expired", `Only an expired review can be renewed; this one is ${review.status}.`);
    }
    if (review.erasedAt)
      throw new Problem("conflict", "This review's request was erased, so it cannot be asked again.");
    requireRunning(run);
    const objection = await tx.reviewHooks[review.kind].objectToRenewal?.(tx, { run, review });
    if (objection) throw new Problem("conflict", objection);

    const content = Object.fromEntries(ASKED.map((column) => [column, review[column]])) as Pick<
      ReviewRow,
      (typeof ASKED)[number]
    >;
    const firstTimeout = Math.round((review.deadline.getTime() - review.createdAt.getTime()) / 1_000);
    const timeout = timeoutSeconds ?? Math.min(Math.max(firstTimeout, 1), MAX_TIMEOUT_SECONDS);
    return toReview(tx, await insertReview(tx, ctx.actor, run, timeout, { ...content, renewedFrom: id }), run);
  });
}
