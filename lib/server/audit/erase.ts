import { and, eq, inArray, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { attempts, calls, dbNow, grants, type RunRow, reviews, runs } from "@/db/schema";
import { ERASED, type ErasureInput } from "@/lib/contract/audit";
import type { CallRequest } from "@/lib/contract/calls";
import { Problem } from "@/lib/contract/problem";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { eraseRunInSnapshots } from "@/lib/server/contexts/remove";
import { endGrants } from "@/lib/server/grants/store";
import { dropScopedRules } from "@/lib/server/policy/manage";
import { withRecovery } from "@/lib/server/recovery/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { lockRun, noSuchRun } from "@/lib/server/runs/load";
import { digest } from "@/lib/server/tokens";
import { type Tx, transact } from "@/lib/server/transaction";

const NONE = sql`false`;

/** Which attempts and calls are meant, and which review if it is about neither. */
async function targetsOf(tx: Tx, run: RunRow, { position, call_id, review_id, everything }: ErasureInput) {
  const [review] = review_id
    ? await tx.db
        .select()
        .from(reviews)
        .where(and(eq(reviews.runPk, run.pk), eq(reviews.id, review_id)))
    : [];
  const whichAttempts = position
    ? eq(attempts.position, position)
    : review?.attemptPk
      ? eq(attempts.pk, review.attemptPk)
      : NONE;
  const whichCalls = call_id ? eq(calls.id, call_id) : review?.callPk ? eq(calls.pk, review.callPk) : NONE;
  const ofAttempts = and(eq(attempts.runPk, run.pk), everything ? undefined : whichAttempts);
  const ofCalls = and(eq(calls.runPk, run.pk), everything ? undefined : whichCalls);
  const about = sql`(${reviews.attemptPk} in ${tx.db.select({ pk: attempts.pk }).from(attempts).where(ofAttempts)}
    or ${reviews.callPk} in ${tx.db.select({ pk: calls.pk }).from(calls).where(ofCalls)}
    or ${review?.identity ? eq(reviews.identity, review.identity) : NONE})`;
  return { ofAttempts, ofCalls, ofReviews: and(eq(reviews.runPk, run.pk), everything ? undefined : about) };
}

/** Removes a payload and every copy that was made of it. Its digests stay, in its row and in the event. */
export async function erasePayload(actor: Actor, runId: string, input: ErasureInput): Promise<{ digests: string[] }> {
  requireRole(actor, "admin");
  return transact(async (tx) => {
    const run = await lockRun(tx, actor, runId);
    if (!run) throw noSuchRun();
    const { ofAttempts, ofCalls, ofReviews } = await targetsOf(tx, run, input);
    // Nobody may answer what can no longer be read.
    await withdrawReviews(tx, actor, ofReviews, "withdrawn");
    const digests = [
      ...(await eraseReviews(tx, ofReviews)),
      ...(await eraseAttempts(tx, run, ofAttempts)),
      ...(await eraseCalls(tx, actor, run, ofCalls)),
    ];
    if (input.everything) {
      digests.push(digest(run.details));
      await tx.db
        .update(runs)
        .set({
          details: {
            goal: ERASED,
            agent: run.details.agent,
            on_behalf_of: run.details.on_behalf_of,
            workspace: run.details.workspace,
          },
          title: ERASED,
        })
        .where(eq(runs.pk, run.pk));
      await forgetFailures(tx, actor, run);
    }
    if (digests.length === 0) throw new Problem("not_found", "This run has no such attempt, call or review.");
    await eraseRunInSnapshots(tx, run);
    tx.record({
      type: "payload.erased",
      by: actor,
      run,
      reviewId: input.review_id,
      data: { ...input, digests: digests.slice(0, 100) },
    });
    return { digests };
  });
}

async function eraseReviews(tx: Tx, where: SQL | undefined): Promise<string[]> {
  const digests = [];
  for (const { pk, request, decision, message, erasedAt } of await tx.db.select().from(reviews).where(where)) {
    const kept = erasedAt ? String(request.digest) : digest(request);
    digests.push(kept);
    const said = {
      decision: decision && { ...decision, note: null, edits: null, answers: null },
      votes: [],
      message: message && ERASED,
      modelNote: null,
    };
    await tx.db
      .update(reviews)
      .set({
        ...said,
        request: { erased: true, digest: kept },
        title: ERASED,
        why: null,
        searchText: "",
        erasedAt: dbNow,
      })
      .where(eq(reviews.pk, pk));
  }
  return digests;
}

async function eraseAttempts(tx: Tx, run: RunRow, where: SQL | undefined): Promise<string[]> {
  const erased = await tx.db
    .select({
      pk: attempts.pk,
      stepId: attempts.stepId,
      position: attempts.position,
      digests: attempts.digests,
      reported: isNotNull(attempts.post),
    })
    .from(attempts)
    .where(where);
  for (const { pk, stepId: step_id, reported } of erased) {
    const pre = { step_id, instruction: ERASED, interpretation: ERASED, erased: true };
    const post = reported ? { step_id, actual_output: ERASED, met_commitment: null, erased: true } : null;
    await tx.db
      .update(attempts)
      .set({ pre, post, reportedReconcile: null, reportedSupervise: null, title: ERASED })
      .where(eq(attempts.pk, pk));
  }
  // An imported run takes its name from its first step.
  if (run.importedFrom && erased.some(({ position }) => position === 1)) {
    await tx.db
      .update(runs)
      .set({ title: ERASED, details: { ...run.details, goal: ERASED } })
      .where(eq(runs.pk, run.pk));
  }
  return erased.flatMap(({ digests }) => Object.values(digests));
}

async function eraseCalls(tx: Tx, actor: Actor, run: RunRow, where: SQL | undefined): Promise<string[]> {
  const itsPks = tx.db.select({ pk: calls.pk }).from(calls).where(where);
  // A yes may have been to edited arguments, which are gone; it must not now read as a yes to the original ones.
  const notRun = tx.db
    .select({ pk: calls.pk })
    .from(calls)
    .where(and(where, isNull(calls.observedAt)));
  await tx.db
    .update(reviews)
    .set({ outcome: "revise" })
    .where(and(inArray(reviews.callPk, notRun), eq(reviews.outcome, "proceed")));
  const granted = inArray(
    grants.reviewId,
    tx.db.select({ id: reviews.id }).from(reviews).where(inArray(reviews.callPk, itsPks)),
  );
  await endGrants(tx, actor, run, "revoked", granted);
  const scopes = await tx.db.select({ scope: grants.scope }).from(grants).where(granted);
  // A standing rule holds a call's words, whether it was made from a grant or from a suggestion.
  const cards = await tx.db
    .select({ card: calls.card })
    .from(calls)
    .where(and(where, isNotNull(calls.card)));
  const quoted = [...scopes.map(({ scope }) => scope), ...cards.flatMap(({ card }) => card?.offer ?? [])];
  await dropScopedRules(
    tx,
    actor,
    quoted.map(({ key }) => key),
  );
  await tx.db
    .update(grants)
    .set({ scope: { key: "", words: ERASED } })
    .where(granted);

  const gone = {
    args: ERASED,
    editedArgs: null,
    output: null,
    error: null,
    summary: ERASED,
    context: {},
    wouldBe: null,
    card: null,
  };
  const erased = await tx.db.update(calls).set(gone).where(where).returning({
    id: calls.id,
    proposal: calls.proposalDigest,
    observation: calls.observationDigest,
    operation: calls.fingerprint,
  });
  if (erased.length === 0) return [];
  await forgetFailures(tx, actor, run);
  return [
    ...erased.flatMap(({ id: _id, ...digests }) => Object.values(digests).filter((each) => each !== null)),
    ...(await eraseQuotes(
      tx,
      run,
      erased.map(({ id }) => id),
    )),
  ];
}

/** A call may be quoted as a failure or a diagnosis note, in the run's episodes. */
async function forgetFailures(tx: Tx, actor: Actor, run: RunRow): Promise<void> {
  await withRecovery(tx, actor, run, ({ state }) => {
    for (const [, task] of state.tasks) {
      task.failure &&= {
        tool: task.failure.tool,
        fingerprint: task.failure.fingerprint,
        err_summary: ERASED,
        diagnosis_notes: [],
      };
    }
  });
}

/** Clears the evidence on other calls' cards that may quote these. Returns the digests that those cards had. */
async function eraseQuotes(tx: Tx, run: RunRow, callIds: string[]): Promise<string[]> {
  const cards = await tx.db
    .select()
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), isNotNull(reviews.callPk), isNull(reviews.erasedAt)));
  const quoting = cards.filter(({ request }) => {
    const { failure } = request as CallRequest;
    return failure && (failure.notes.length > 0 || callIds.includes(failure.call_id ?? ""));
  });
  for (const { pk, request, title, decision, modelNote } of quoting) {
    const modelsWords = decision?.decided_by.type === "model" && {
      decision: { ...decision, note: null },
      message: ERASED,
    };
    const rationale = modelNote ? ERASED : request.review_rationale;
    await tx.db
      .update(reviews)
      .set({
        request: { ...request, failure: null, failed_summary: ERASED, review_rationale: rationale },
        searchText: title,
        modelNote: null,
        ...modelsWords,
      })
      .where(eq(reviews.pk, pk));
  }
  return quoting.map(({ request }) => digest(request));
}
