import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import { dbNow, reviews } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { consultModel, settleOpinion } from "./consult";

const AT_ONCE = 8;

/** Takes up the reviews that wait for the model. Any replica may; a claim that its replica drops just runs out. */
export function createModelWorker(onError: (error: unknown) => void) {
  let busy = 0;
  let claiming = false;

  async function claim(): Promise<void> {
    const { db, model, closing } = runtime();
    if (!model || claiming || busy >= AT_ONCE || closing.aborted) return;
    claiming = true;
    try {
      const unclaimed = and(isNotNull(reviews.modelUntil), eq(reviews.modelClaimed, false));
      const next = db
        .select({ pk: reviews.pk })
        .from(reviews)
        .where(unclaimed)
        .orderBy(reviews.modelUntil)
        .limit(AT_ONCE - busy)
        .for("update", { skipLocked: true });
      for (const review of await db
        .update(reviews)
        .set({ modelClaimed: true })
        .where(inArray(reviews.pk, next))
        .returning()) {
        busy++;
        void consultModel(model, review)
          .catch(onError)
          .finally(() => {
            busy--;
            void claim().catch(onError);
          });
      }
    } finally {
      claiming = false;
    }
  }

  return {
    claim,
    /** Also where no model is configured, since one may have been when the review opened. */
    async sweep(): Promise<void> {
      const overdue = await runtime().db.select().from(reviews).where(lte(reviews.modelUntil, dbNow)).limit(50);
      for (const review of overdue) await settleOpinion(review, { error: "It did not answer in time." });
      await claim();
    },
  };
}
