import { and, eq, gt } from "drizzle-orm";
import { attempts, calls, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";
import type { Review } from "@/lib/contract/reviews";
import { KIND_RULES } from "@/lib/rules/reviews";
import { requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { loadRecovery } from "@/lib/server/recovery/load";
import { requireRunning } from "@/lib/server/runs/load";
import { currentReview, lockReview } from "./load";
import { insertReview } from "./open-review";
import { toReview } from "./shape";

/** What a review asks, as against what became of it. */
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
    await requireLatest(tx, run, review);

    const content = Object.fromEntries(ASKED.map((column) => [column, review[column]])) as Pick<
      ReviewRow,
      (typeof ASKED)[number]
    >;
    const firstTimeout = Math.round((review.deadline.getTime() - review.createdAt.getTime()) / 1_000);
    const timeout = timeoutSeconds ?? Math.min(Math.max(firstTimeout, 1), MAX_TIMEOUT_SECONDS);
    return toReview(tx, await insertReview(tx, ctx.actor, run, timeout, { ...content, renewedFrom: id }), run);
  });
}

/** Otherwise a yes to the old question would stand in for the answer to the newer one. */
async function requireLatest(tx: Tx, run: RunRow, review: ReviewRow): Promise<void> {
  const [call] = review.callPk ? await tx.db.select().from(calls).where(eq(calls.pk, review.callPk)) : [];
  if (
    call &&
    (call.observedAt || (await loadRecovery(tx.db, run, call.taskId)).refusals[call.fingerprint] !== call.card?.refusal)
  ) {
    throw new Problem(
      "conflict",
      "This call is over, or a person has answered for it since. Propose it again under a new call_id.",
    );
  }
  if (
    review.series &&
    (await tx.db.$count(
      reviews,
      and(eq(reviews.runPk, run.pk), eq(reviews.series, review.series), gt(reviews.pk, review.pk)),
    ))
  )
    throw new Problem("conflict", "A later attempt has replaced this one.");
  if (!review.attemptPk) return;
  const [attempt] = await tx.db
    .select({ reviewId: attempts.reviewId })
    .from(attempts)
    .where(eq(attempts.pk, review.attemptPk));
  if (attempt?.reviewId !== review.id) {
    throw new Problem(
      "conflict",
      "A later review of the same attempt has replaced this one. Read the step for its outcome.",
    );
  }
}
