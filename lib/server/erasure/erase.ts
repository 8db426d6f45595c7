import { and, eq, inArray, isNotNull, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import { attempts, calls, deliveries, type RunRow, reviews, runs } from "@/db/schema";
import { ERASED, type ErasureInput } from "@/lib/contract/audit";
import { Problem } from "@/lib/contract/problem";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { digest } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { unpermittedIdentity } from "@/lib/server/calls/flag-unpermitted";
import { announceClosed } from "@/lib/server/outbox/announce";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { lockRun, noSuchRun } from "@/lib/server/runs/load";
import { eraseAttempts } from "./attempts";
import { eraseCalls, eraseFailures } from "./calls";
import { eraseMessages } from "./messages";
import { eraseModelsWords, eraseReviews } from "./reviews";
import { searchTextWithout } from "./search-text";
import { eraseSightings } from "./sightings";
import { eraseInSnapshots, textsForSnapshots } from "./snapshots";

// `places.ts` lists every column in which an agent's text can lie.

const NONE = sql`false`;

/** Which attempts, calls and reviews are meant. Naming a review also names what it is about, and the other way round. */
async function targetsOf(tx: Tx, run: RunRow, { position, call_id, review_id, everything }: ErasureInput) {
  const ofRun = {
    ofAttempts: eq(attempts.runPk, run.pk),
    ofCalls: eq(calls.runPk, run.pk),
    ofReviews: eq(reviews.runPk, run.pk),
  };
  if (everything) return ofRun;
  const [review] = review_id
    ? await tx.db
        .select()
        .from(reviews)
        .where(and(ofRun.ofReviews, eq(reviews.id, review_id)))
    : [];
  const ofAttempts = and(
    ofRun.ofAttempts,
    position ? eq(attempts.position, position) : review?.attemptPk ? eq(attempts.pk, review.attemptPk) : NONE,
  ) as SQL;
  const callsCard = sql`${unpermittedIdentity("")} || ${calls.id}`;
  const ofCalls = and(
    ofRun.ofCalls,
    call_id ? eq(calls.id, call_id) : or(eq(calls.pk, review?.callPk ?? 0), eq(callsCard, review?.identity ?? "")),
  ) as SQL;
  const about = or(
    inArray(reviews.attemptPk, tx.db.select({ pk: attempts.pk }).from(attempts).where(ofAttempts)),
    inArray(reviews.callPk, tx.db.select({ pk: calls.pk }).from(calls).where(ofCalls)),
    inArray(reviews.identity, tx.db.select({ callsCard }).from(calls).where(ofCalls)),
    review?.identity ? eq(reviews.identity, review.identity) : NONE,
  );
  return { ofAttempts, ofCalls, ofReviews: and(ofRun.ofReviews, about) as SQL };
}

/** The run's title is made from its goal, and every card of the run can be searched for by that title. */
async function eraseGoal(tx: Tx, run: RunRow, { everything }: ErasureInput): Promise<void> {
  const link = everything
    ? { task_url: undefined, repository: run.details.repository && ERASED, branch: run.details.branch && ERASED }
    : {};
  await tx.db
    .update(runs)
    .set({
      details: { ...run.details, ...link, goal: ERASED },
      title: ERASED,
      ...(everything && { ticketKey: null, repository: null }),
    })
    .where(eq(runs.pk, run.pk));
  if (run.title === run.id) return;
  await tx.db
    .update(reviews)
    .set({ searchText: searchTextWithout(run.title) })
    .where(eq(reviews.runPk, run.pk));
}

/** Removes a payload and every copy that was made of it. Its digests stay, in its row and in the event. */
export async function erasePayload(ctx: Ctx, runId: string, input: ErasureInput): Promise<{ digests: string[] }> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  return transact(ctx, async (tx) => {
    const run = await lockRun(tx, runId);
    if (!run) throw noSuchRun();
    const { ofAttempts, ofCalls, ofReviews } = await targetsOf(tx, run, input);
    const copied = await textsForSnapshots(tx, ofAttempts, ofCalls);
    const closed = and(ofReviews, ne(reviews.status, "pending"), isNull(reviews.erasedAt));
    await announceClosed(tx, await tx.db.select({ id: reviews.id, runPk: reviews.runPk }).from(reviews).where(closed));
    // Nobody may answer what can no longer be read.
    await withdrawReviews(tx, actor, and(ofReviews, eq(reviews.status, "pending")), "withdrawn");
    await eraseSightings(tx, run, { ofAttempts, ofCalls });
    const ofItsReviews = await eraseReviews(tx, run, ofReviews);
    const ofItsAttempts = await eraseAttempts(tx, run, ofAttempts);
    const digests = [...ofItsReviews, ...ofItsAttempts.digests, ...(await eraseCalls(tx, run, ofCalls))];
    digests.push(...(await eraseMessages(tx, run, input)));
    if (input.everything) {
      digests.push(digest(run.details));
      await eraseFailures(tx, run, "all");
    }
    if (digests.length === 0) throw new Problem("not_found", "This run has no such attempt, call, review or message.");

    if (input.everything || ofItsAttempts.madeTheGoal) await eraseGoal(tx, run, input);
    await eraseModelsWords(tx, run);
    // An error that an earlier version stored can hold a mail server's reply, which may quote a card's title.
    await tx.db
      .update(deliveries)
      .set({ error: ERASED })
      .where(and(eq(deliveries.runPk, run.pk), isNotNull(deliveries.error)));
    await eraseInSnapshots(tx, run, copied);
    const data = { ...input, digests: digests.slice(0, 100) };
    tx.record({ type: "payload.erased", by: actor, run, reviewId: input.review_id, data });
    return { digests };
  });
}
