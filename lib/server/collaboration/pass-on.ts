import { and, eq, isNull, lte, type SQL } from "drizzle-orm";
import { reviews, runs, statementTime } from "@/db/schema";
import type { PassCause } from "@/lib/contract/collaboration";
import { whomToTell } from "@/lib/rules/reviews/addressees";
import { loadRoster } from "@/lib/server/access/roster";
import { SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { notifyPeople } from "@/lib/server/outbox/announce";
import { addresseesOf } from "@/lib/server/reviews/addressees";
import { currentPolicy } from "@/lib/server/reviews/demands";
import { summaryColumns } from "@/lib/server/reviews/shape";

const isHeld = and(eq(reviews.status, "pending"), isNull(reviews.passedOn), isNull(reviews.modelUntil));

async function passOnInRun(tx: Tx, runPk: number, which: SQL | undefined, cause: PassCause): Promise<void> {
  const [run] = await tx.db.select().from(runs).where(eq(runs.pk, runPk)).for("no key update");
  if (!run) return;
  const [policy, roster] = [await currentPolicy(tx, run), await loadRoster(tx.db, run.projectPk)];
  // Read again under the lock, since another replica may have passed them on, or a person handed them over.
  const held = await tx.db
    .select(summaryColumns)
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(eq(reviews.runPk, runPk), isHeld, which))
    .orderBy(reviews.pk)
    .for("update", { of: reviews });
  for (const review of held) {
    await tx.db.update(reviews).set({ passedOn: cause, passOnAt: null }).where(eq(reviews.pk, review.pk));
    const now = await addresseesOf(tx.db, { policy, run, review: { ...review, passedOn: cause } }, roster);
    if (!now.passedOn) continue;
    await notifyPeople(tx, review, { cause: "passed_on", personIds: whomToTell({ people: now.others }) });
    tx.record({ type: "review.went_on", by: SYSTEM, run, reviewId: review.id, data: { cause: now.passedOn } });
  }
}

/** Opens waiting reviews to the others who may approve them. `which` is a condition over reviews and their runs. */
export async function passOn(ctx: Services, which: SQL | undefined, cause: PassCause): Promise<void> {
  const concerned = await ctx.db
    .selectDistinct({ runPk: reviews.runPk })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(isHeld, which));
  for (const { runPk } of concerned) await transact(ctx, (tx) => passOnInRun(tx, runPk, which, cause));
}

export const passOnUnanswered = (ctx: Services) => passOn(ctx, lte(reviews.passOnAt, statementTime), "waited");
