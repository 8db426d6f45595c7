import { and, eq, inArray, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { calls, grants, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { CallRequest } from "@/lib/contract/calls";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { endGrants } from "@/lib/server/grants/store";
import { withRecovery } from "@/lib/server/recovery/store";
import { eraseRulesMadeFrom } from "./rules";
import { searchTextWithout } from "./search-text";

type Erased = { id: string; tool: string; summary: string };

/** Tells what a failure quotes: the call that failed, and in its notes the reads that came after. */
function quotesOf(erased: readonly Erased[] | "all") {
  const ids = new Set(erased === "all" ? [] : erased.map(({ id }) => id));
  const reads = erased === "all" ? [] : erased.map(({ tool, summary }) => `${tool} ${summary}`);
  return {
    isCall: (id: string | null | undefined) => erased === "all" || ids.has(id ?? ""),
    otherNotes: (notes: string[]) =>
      notes.filter((note) => erased !== "all" && !reads.some((read) => note === read || note.startsWith(`${read} → `))),
  };
}

/** In the run's episodes. */
export async function eraseFailures(tx: ActorTx, run: RunRow, erased: readonly Erased[] | "all"): Promise<void> {
  const { isCall, otherNotes } = quotesOf(erased);
  await withRecovery(tx, { by: tx.actor, run }, ({ state }) => {
    for (const [, task] of state.tasks) {
      if (!task.failure) continue;
      const { tool, fingerprint, repeat_count, diagnosis_notes } = task.failure;
      const failure = isCall(task.failedCallId)
        ? { tool, fingerprint, repeat_count, err_summary: ERASED }
        : task.failure;
      task.failure = { ...failure, diagnosis_notes: otherNotes(diagnosis_notes) };
    }
  });
}

/** On the cards of other calls. Returns the digests that those cards had. */
async function eraseQuotes(tx: Tx, run: RunRow, erased: readonly Erased[]): Promise<string[]> {
  const { isCall, otherNotes } = quotesOf(erased);
  const digests = [];
  const cards = await tx.db
    .select({ pk: reviews.pk, request: reviews.request })
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), isNotNull(reviews.callPk), isNull(reviews.erasedAt)));
  for (const { pk, request } of cards) {
    const { failure, failed_summary } = request as CallRequest;
    const notes = otherNotes(failure?.notes ?? []);
    if (!failure || (!isCall(failure.call_id) && notes.length === failure.notes.length)) continue;
    digests.push(digest(request));
    const changes = isCall(failure.call_id)
      ? {
          request: { ...request, failure: null, failed_summary: ERASED },
          searchText: searchTextWithout(failed_summary),
        }
      : { request: { ...request, failure: { ...failure, notes } } };
    await tx.db.update(reviews).set(changes).where(eq(reviews.pk, pk));
  }
  return digests;
}

/** The card of a call that a grant just missed quotes that grant's bounds. Returns the digests that those cards had. */
async function eraseMissedGrants(tx: Tx, run: RunRow, erased: readonly { id: string }[]): Promise<string[]> {
  const digests = [];
  for (const { id } of erased) {
    const cards = await tx.db
      .select({ pk: reviews.pk, request: reviews.request })
      .from(reviews)
      .where(and(eq(reviews.runPk, run.pk), sql`strpos(${reviews.request}, ${`"grant_id":"${id}"`}) > 0`));
    for (const { pk, request } of cards) {
      digests.push(digest(request));
      await tx.db
        .update(reviews)
        .set({ request: { ...request, missed_grant: undefined } })
        .where(eq(reviews.pk, pk));
    }
  }
  return digests;
}

/** Returns the digests of the calls, and of the cards that quoted them. */
export async function eraseCalls(tx: ActorTx, run: RunRow, where: SQL): Promise<string[]> {
  const { id, tool, summary, card, createdAt, proposalDigest, observationDigest, fingerprint } = calls;
  const erased = await tx.db
    .select({ id, tool, summary, card, createdAt, digests: { proposalDigest, observationDigest, fingerprint } })
    .from(calls)
    .where(where);
  if (erased.length === 0) return [];

  const itsReviews = tx.db
    .select({ id: reviews.id })
    .from(reviews)
    .where(inArray(reviews.callPk, tx.db.select({ pk: calls.pk }).from(calls).where(where)));
  const granted = inArray(grants.reviewId, itsReviews);
  const made = await tx.db
    .select({ id: grants.id, scope: grants.scope, createdAt: grants.createdAt })
    .from(grants)
    .where(granted);
  await endGrants(tx, tx.actor, run, "revoked", granted);
  await tx.db
    .update(grants)
    .set({ scope: { key: "", words: ERASED } })
    .where(granted);
  await tx.db
    .update(calls)
    .set({
      erased: true,
      args: ERASED,
      summary: ERASED,
      message: null,
      editedArgs: null,
      output: null,
      error: null,
      sourceAgent: null,
      context: {},
      wouldBe: null,
      card: null,
    })
    .where(where);
  const offered = erased.flatMap(({ card, createdAt }) => (card?.offer ?? []).map((scope) => ({ scope, createdAt })));
  await eraseRulesMadeFrom(tx, [...offered, ...made]);
  await eraseFailures(tx, run, erased);
  return [
    ...erased.flatMap(({ digests }) => Object.values(digests).filter((each) => each !== null)),
    ...(await eraseQuotes(tx, run, erased)),
    ...(await eraseMissedGrants(tx, run, made)),
  ];
}
