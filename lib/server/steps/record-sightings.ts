import { and, desc, eq, inArray, isNull } from "drizzle-orm";
import { type AttemptRecord, attempts, calls, dbNow, type RunRow, reviews } from "@/db/schema";
import type { Capabilities, FileInput, PreviewInput, SightingsInput } from "@/lib/contract/evidence";
import { Problem } from "@/lib/contract/problem";
import { type Actor, requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { storeUsage } from "@/lib/server/evidence/usage";
import { announceChanged } from "@/lib/server/outbox/announce";
import { lockReview } from "@/lib/server/reviews/load";
import { lockRunForWriter, updateRun } from "@/lib/server/runs/load";
import { sameJson } from "@/lib/text/json";
import { committedAttempt } from "./load";
import { isErased, wasErased } from "./phases";

export const capabilitiesOf = ({ project }: Actor): Capabilities => ({
  features: ["evidence", "proxy"],
  diffs: project.policy.diffs !== false,
});

const DIFFS_OFF = "This project keeps only the names of files and their counts.";

/** A client may not have asked whether the project takes diffs. */
export const asProjectKeeps = ({ project }: Actor, files: FileInput[]): FileInput[] =>
  project.policy.diffs === false ? files.map((file) => ({ ...file, diff: undefined, diff_note: DIFFS_OFF })) : files;

/** A waiting card gets the first sightings after it opened, and keeps them. Returns those cards' reviews. */
async function showOnWaitingCards(
  tx: ActorTx,
  run: RunRow,
  attempt: AttemptRecord,
  sightings: AttemptRecord["sightings"],
) {
  const waiting = tx.db
    .select({ pk: reviews.callPk })
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), eq(reviews.status, "pending")));
  // Each gets a copy, so one request may fill only a few.
  const unfilled = tx.db
    .select({ pk: calls.pk })
    .from(calls)
    .where(and(inArray(calls.pk, waiting), eq(calls.attemptPk, attempt.pk), isNull(calls.sightings)))
    .orderBy(desc(calls.pk))
    .limit(3);
  const filled = await tx.db
    .update(calls)
    .set({ sightings })
    .where(inArray(calls.pk, unfilled))
    .returning({ reviewId: calls.reviewId });
  return filled.map(({ reviewId }) => reviewId ?? undefined);
}

/** Stores what a harness saw of a step. A step is judged when it reports, so after that only its usage can still change. */
export function recordSightings(
  ctx: Ctx,
  runId: string,
  stepId: string,
  input: SightingsInput,
): Promise<{ stored: string[] }> {
  const contentDigest = digest(input);
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const attempt = await committedAttempt(tx, run, { step_id: stepId, attempt: input.attempt });
    const tree = input.tree && { files: asProjectKeeps(tx.actor, input.tree.files) };
    const parts =
      attempt.post || isErased(attempt) || wasErased(attempt.sightings)
        ? []
        : Object.entries({ tree, words: input.words, missing: input.missing });
    const given = parts.filter(([, part]) => part !== undefined);

    let cards: (string | undefined)[] = [];
    if (given.length > 0) {
      const fresh = Object.fromEntries(given);
      const seen = { sightings: { ...attempt.sightings, ...fresh }, treeSeenAt: tree && dbNow };
      await tx.db.update(attempts).set(seen).where(eq(attempts.pk, attempt.pk));
      cards = await showOnWaitingCards(tx, run, attempt, { ...fresh, words: input.words?.slice(-1) });
    }
    if (input.usage) await storeUsage(tx.db, run, attempt, input.usage);
    await updateRun(tx, run);
    const data = { step_id: stepId, attempt: attempt.attempt, digest: contentDigest };
    for (const reviewId of cards.length > 0 ? cards : [undefined])
      tx.record({ type: "step.sighted", by: tx.actor, run, reviewId, data });
    return { stored: [...given.map(([name]) => name), ...(input.usage ? ["usage"] : [])] };
  });
}

/** An approval is for what the card showed, so a preview cannot be replaced, or added once someone has answered. */
export function recordPreview(ctx: Ctx, id: string, input: PreviewInput): Promise<{ stored: string[] }> {
  return transact(ctx, async (tx) => {
    const { review, run } = await lockReview(tx, id);
    requireRunWriter(tx.actor, run);
    if (!review.callPk) throw new Problem("conflict", "Only the review of a tool call has a preview.");
    const itsCall = eq(calls.pk, review.callPk);
    const preview = { ...input, files: asProjectKeeps(tx.actor, input.files) };
    const stored = only(await tx.db.select({ preview: calls.preview }).from(calls).where(itsCall)).preview;
    if (stored && !sameJson(stored, preview))
      throw new Problem("conflict", "This review has another preview. Propose the call again, with `follows`.");
    if (!stored) {
      if (review.status !== "pending" || review.votes.length > 0)
        throw new Problem("conflict", "This review was answered or closed before its preview arrived.");
      await tx.db.update(calls).set({ preview }).where(itsCall);
      tx.record({ type: "review.previewed", by: tx.actor, run, reviewId: id, data: { digest: digest(preview) } });
      await announceChanged(tx, review);
    }
    return { stored: ["preview"] };
  });
}
