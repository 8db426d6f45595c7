import { and, eq, inArray, isNotNull, lte, or, type SQL } from "drizzle-orm";
import { dbNow, reviews, runs, statementTime } from "@/db/schema";
import { OUTCOMES, type Outcome } from "@/lib/contract/reviews";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { isAnyOf } from "@/lib/server/base/queries";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { announceClosed } from "@/lib/server/outbox/announce";

const WHAT_HAPPENED = {
  expired: "The review expired: nobody answered before its deadline.",
  withdrawn: "The review was withdrawn before anyone answered.",
  run_ended: "The run ended before anyone answered.",
};
type Cause = keyof typeof WHAT_HAPPENED;

function explain(cause: Cause, outcome: Outcome): string {
  const next = outcome === "stop" ? "Do no more work; summarise where things stand." : "Do not go ahead with it.";
  return `${WHAT_HAPPENED[cause]} ${next}`;
}

const isPending = eq(reviews.status, "pending");
const isOverdue = and(isPending, lte(reviews.deadline, dbNow));
const isLapsing = lte(reviews.collectBy, dbNow);
const isDue = or(and(isPending, lte(reviews.deadline, statementTime)), lte(reviews.collectBy, statementTime));

function lockReviews(tx: Tx, where: SQL | undefined) {
  return tx.db
    .select({
      id: reviews.id,
      unanswered: reviews.unansweredOutcome,
      run: { pk: runs.pk, id: runs.id, projectPk: runs.projectPk },
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(where)
    .orderBy(reviews.pk)
    .for("update", { of: reviews });
}

/** Takes back a yes to a tool call that was never collected. The decision stays on record. */
async function lapse(tx: Tx, by: Identity, where: SQL | undefined, cause: Cause): Promise<void> {
  const outcome = cause === "run_ended" ? "stop" : "revise";
  const message = `The call was allowed, but the answer was not collected in time. ${outcome === "stop" ? "The run has ended." : "Propose it again if it is still needed."}`;
  for (const { id, run } of await lockReviews(tx, and(isNotNull(reviews.collectBy), where))) {
    await tx.db
      .update(reviews)
      .set({ outcome, message, collectBy: null, takenBackAt: dbNow })
      .where(eq(reviews.id, id));
    tx.record({ type: "review.lapsed", by, run, reviewId: id, data: { outcome } });
  }
}

async function close(tx: Tx, by: Identity, where: SQL | undefined, cause: Cause): Promise<void> {
  const open = await lockReviews(tx, where);
  const status = cause === "expired" ? "expired" : "withdrawn";
  const closedAt = cause === "expired" ? reviews.deadline : dbNow;
  // A statement for each outcome and not for each review, so that stopping a run with thousands is quick.
  for (const outcome of OUTCOMES) {
    const closing = open.filter(({ unanswered }) => outcome === (cause === "run_ended" ? "stop" : unanswered));
    if (closing.length === 0) continue;
    await tx.db
      .update(reviews)
      .set({ status, outcome, message: explain(cause, outcome), closedAt, modelUntil: null })
      .where(
        isAnyOf(
          reviews.id,
          closing.map(({ id }) => id),
        ),
      );
    for (const { id, run } of closing)
      tx.record({ type: `review.${status}`, by, run, reviewId: id, data: { outcome } });
  }
  await announceClosed(
    tx,
    open.map(({ id, run }) => ({ id, runPk: run.pk })),
  );
}

export async function expireReviews(tx: Tx, where: SQL | undefined): Promise<void> {
  await close(tx, SYSTEM, and(isOverdue, where), "expired");
  await lapse(tx, SYSTEM, and(isLapsing, where), "expired");
}

export async function withdrawReviews(tx: Tx, by: Identity, where: SQL | undefined, cause: Exclude<Cause, "expired">) {
  await expireReviews(tx, where);
  await close(tx, by, and(isPending, where), cause);
  await lapse(tx, by, where, cause);
}

const SWEEP_BATCH = 200;

/** Run by the sweeper, so that browsers hear of an expiry, and before every list, so that none depends on the sweeper. */
export async function expireDueReviews(ctx: Services, scope?: SQL): Promise<void> {
  const selectDue = (db = ctx.db) =>
    db.select({ pk: reviews.pk }).from(reviews).where(and(isDue, scope)).limit(SWEEP_BATCH);
  for (let found = (await selectDue()).length; found > 0; ) {
    found = await transact(ctx, async (tx) => {
      // A row that is locked is being closed or decided by whoever holds it.
      const due = await selectDue(tx.db).for("update", { skipLocked: true });
      await expireReviews(
        tx,
        inArray(
          reviews.pk,
          due.map(({ pk }) => pk),
        ),
      );
      return due.length === SWEEP_BATCH ? due.length : 0;
    });
  }
}
