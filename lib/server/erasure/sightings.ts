import { and, eq, inArray, isNotNull, or, type SQL, sql } from "drizzle-orm";
import { attempts, calls, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import { SYSTEM } from "@/lib/server/base/actor";
import type { ActorTx } from "@/lib/server/base/transaction";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { ERASED_SIGHTINGS } from "@/lib/server/steps/phases";

/**
 * What a call wrote or read can also lie in its step's diffs, the agent's words, and the sentences made from them. So all
 * of that goes with the call or the attempt. So do the previews from then on, since a later push shows the same lines.
 */
export async function eraseSightings(
  tx: ActorTx,
  run: RunRow,
  erased: { ofAttempts: SQL; ofCalls: SQL },
): Promise<void> {
  const { db } = tx;
  const stepsOfCalls = db.select({ pk: calls.attemptPk }).from(calls).where(erased.ofCalls);
  const stepIds = db
    .select({ id: attempts.stepId })
    .from(attempts)
    .where(or(erased.ofAttempts, inArray(attempts.pk, stepsOfCalls)));
  // Every attempt at the step, since a later one is compared with the same start.
  const touched = and(eq(attempts.runPk, run.pk), inArray(attempts.stepId, stepIds));
  const touchedPks = db.select({ pk: attempts.pk }).from(attempts).where(touched);
  const ofTouched = or(erased.ofCalls, inArray(calls.attemptPk, touchedPks));

  const since = sql`least((select min(${calls.createdAt}) from ${calls} where ${erased.ofCalls}), (select min(${attempts.startedAt}) from ${attempts} where ${touched}))`;
  const previewed = and(eq(calls.runPk, run.pk), isNotNull(calls.preview), sql`${calls.createdAt} >= ${since}`);
  // Nobody may approve on the strength of a preview that has gone.
  const itsCards = inArray(reviews.callPk, db.select({ pk: calls.pk }).from(calls).where(previewed));
  await withdrawReviews(tx, tx.actor, and(itsCards, eq(reviews.status, "pending")), "withdrawn");
  await db.update(calls).set({ preview: null }).where(previewed);
  await db
    .update(calls)
    .set({ sightings: ERASED_SIGHTINGS })
    .where(and(ofTouched, isNotNull(calls.sightings)));
  await db
    .update(attempts)
    .set({ sightings: ERASED_SIGHTINGS, treeSeenAt: null })
    .where(and(touched, isNotNull(attempts.sightings)));
  await db.update(attempts).set({ summary: null }).where(touched);

  const itsReviews = inArray(reviews.attemptPk, touchedPks);
  await db.update(reviews).set({ why: null }).where(itsReviews);
  const sentBack = await db
    .select({ pk: reviews.pk, decision: reviews.decision })
    .from(reviews)
    .where(and(itsReviews, eq(reviews.decidedById, SYSTEM.id)));
  for (const { pk, decision } of sentBack)
    await db
      .update(reviews)
      .set({ message: ERASED, decision: decision && { ...decision, note: null } })
      .where(eq(reviews.pk, pk));
}
