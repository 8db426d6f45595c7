import { and, eq, isNotNull, isNull, or, type SQL } from "drizzle-orm";
import { comments, dbNow, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { GrantTerms } from "@/lib/contract/grants";
import { MODEL_ID } from "@/lib/server/base/actor";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { takeBack } from "@/lib/server/reviews/take-back";

/** A grant's conditions quote the call's arguments. */
const withoutText = (terms?: GrantTerms) => terms && { whole_run: terms.whole_run, max_uses: terms.max_uses };

/** Who answered what, and when, stays. Returns the digests of the requests. */
export async function eraseReviews(tx: ActorTx, run: RunRow, where: SQL): Promise<string[]> {
  const digests = [];
  for (const { pk } of await tx.db.select({ pk: reviews.pk }).from(reviews).where(where).for("update")) {
    await tx.db.delete(comments).where(eq(comments.reviewPk, pk));
    // One at a time, since each request can be megabytes.
    for (const review of await tx.db.select().from(reviews).where(eq(reviews.pk, pk))) {
      const { request, decision, votes, erasedAt } = review;
      const kept = erasedAt ? String(request.digest) : digest(request);
      digests.push(kept);
      if (erasedAt) continue;
      await tx.db
        .update(reviews)
        .set({
          request: { erased: true, digest: kept },
          decision: decision && {
            ...decision,
            note: null,
            edits: null,
            answers: null,
            grant: withoutText(decision.grant),
          },
          votes: votes.map(({ action, by, at }) => ({ action, by, at })),
          message: review.message && ERASED,
          modelNote: null,
          title: ERASED,
          why: null,
          searchText: "",
          erasedAt: dbNow,
        })
        .where(eq(reviews.pk, pk));
      if (review.outcome === "proceed" && (await tx.reviewHooks[review.kind].yesNeedsItsText(tx, { run, review })))
        await takeBack(tx, tx.actor, run, review, { cause: "erased", why: "an admin erased what it was for." });
    }
  }
  return digests;
}

/** The model reads a run's goal, steps and calls, and may have quoted any of them on any card of the run. */
export async function eraseModelsWords(tx: Tx, run: RunRow): Promise<void> {
  const modelSpoke = or(isNotNull(reviews.modelNote), eq(reviews.decidedById, MODEL_ID));
  const spoken = await tx.db
    .select()
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), isNull(reviews.erasedAt), modelSpoke));
  for (const { pk, request, decision, decidedById, modelNote } of spoken) {
    const withoutNote = Object.entries(request).map(([name, value]) => [
      name,
      modelNote !== null && value === modelNote ? ERASED : value,
    ]);
    const ofDecision = decidedById === MODEL_ID &&
      decision?.note && { decision: { ...decision, note: null }, message: ERASED };
    await tx.db
      .update(reviews)
      .set({ request: Object.fromEntries(withoutNote), modelNote: modelNote && ERASED, ...ofDecision })
      .where(eq(reviews.pk, pk));
  }
}
