import { and, eq, gte, sql } from "drizzle-orm";
import { ZodError } from "zod";
import { attempts, calls, events, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import type { ReviewKind } from "@/lib/contract/reviews";
import { doubtThatAllWasRead } from "@/lib/rules/model/prompt";
import { type ModelQuestion, type Opinion, RECOVERY_QUESTION, STEP_QUESTION } from "@/lib/rules/model/questions";
import { isOverLimit } from "@/lib/rules/policy/limits";
import { Recovery } from "@/lib/rules/recovery/state";
import { resolveDecision } from "@/lib/rules/reviews";
import { type Identity, MODEL_ID, SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { store } from "@/lib/server/base/executor";
import { only } from "@/lib/server/base/queries";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { reassess } from "@/lib/server/calls/answer-call";
import { countLongText } from "@/lib/server/contexts/count-tokens";
import { lockLimits } from "@/lib/server/limits/lock-limits";
import { announce } from "@/lib/server/outbox/announce";
import { loadRecovery } from "@/lib/server/recovery/load";
import { addToCounters } from "@/lib/server/recovery/store";
import { tellAddressees } from "@/lib/server/reviews/addressees";
import { applyDecision } from "@/lib/server/reviews/apply-decision";
import { currentPolicy, demandsOn, takesPeople } from "@/lib/server/reviews/demands";
import { currentReview } from "@/lib/server/reviews/load";
import { modeInForce } from "@/lib/server/runs/load";
import { isBraked } from "@/lib/server/runs/paused";
import type { ModelServer } from "@/lib/services/model";
import { digestOfCalls, messageAbout } from "./evidence";

const MAX_REORIENTS = 2;

const QUESTIONS: Partial<Record<ReviewKind, ModelQuestion>> = { step: STEP_QUESTION, recovery: RECOVERY_QUESTION };

type Result = Opinion | { error: string } | { notAsked: string };

/** Asks the model outside any transaction, and then applies its answer unless the situation has changed. */
export async function consultModel(ctx: Services, review: ReviewRow): Promise<void> {
  const { db, closing, model: server } = ctx;
  const question = QUESTIONS[review.kind];
  if (!question || !server) return settleOpinion(ctx, review, { error: "It does not judge this kind of review." });
  const run = only(await db.select().from(runs).where(eq(runs.pk, review.runPk)));
  const evidence = await messageAbout(ctx, run, review);
  if ("withheld" in evidence) return settleOpinion(ctx, review, { notAsked: evidence.withheld });

  const began = performance.now();
  const result = await ask(ctx, server, question, evidence.message).catch((error: Error) => ({
    error: error instanceof ZodError ? "Its reply was not an answer." : error.message,
  }));
  if (closing.aborted) return;
  await settleOpinion(ctx, review, result, {
    name: server.model,
    ms: Math.round(performance.now() - began),
    callsDigest: evidence.callsDigest,
  });
}

async function ask(ctx: Services, server: ModelServer, question: ModelQuestion, message: string): Promise<Opinion> {
  const { closing, settings } = ctx;
  // Loaded here, so that a server without a model does not pay for the client.
  const { askForJson } = await import("@/lib/services/model");
  const timeoutMs = settings.HOLDPOINT_MODEL_TIMEOUT * 1_000;
  const [{ reply, tokensRead }, tokensSent] = await Promise.all([
    askForJson(server, { ...question, message }, { signal: closing, timeoutMs }),
    countLongText(`${question.instructions}\n${message}`),
  ]);
  const doubt = doubtThatAllWasRead(tokensSent, tokensRead);
  if (doubt) throw new Error(doubt);
  return question.read(reply);
}

type Consulted = { name: string; ms: number; callsDigest: string };

function noteOn(result: Result): string | undefined {
  if ("passOn" in result) return result.passOn;
  if ("notAsked" in result) return `The model was not asked. ${result.notAsked}`;
  return "error" in result ? `The model could not judge this. ${result.error}` : undefined;
}

export async function settleOpinion(ctx: Services, asked: ReviewRow, given: Result, model?: Consulted): Promise<void> {
  await transact(ctx, async (tx) => {
    const run = only(await tx.db.select().from(runs).where(eq(runs.pk, asked.runPk)).for("no key update"));
    const review = await currentReview(tx, asked.id);
    if (!review.modelUntil) return;
    // The model's words may quote what it read before the erasure.
    const isStale = model && (await wasErasedSince(tx, run, review));
    const result: Result = isStale ? { error: "Something in this run was erased while it was looking." } : given;
    const counts = [
      ["reviewer_calls", 1],
      ["reviewer_latency_ms", model?.ms ?? 0],
      ["reviewer_errors", "error" in result ? 1 : 0],
    ] as const;
    if (!("notAsked" in result)) await store(tx, { changes: addToCounters(run, counts) });

    const objection = "decision" in result ? await objectionTo(tx, run, review, result.decision, model) : undefined;
    if ("decision" in result && !objection) {
      const by: Identity = { type: "model", id: MODEL_ID, name: model?.name ?? "Model" };
      return void (await applyDecision(
        tx,
        { run, review },
        { by: by, input: result.decision, resolution: resolveDecision(review, result.decision) },
      ));
    }
    const opinion = "passOn" in result ? result : undefined;
    const modelNote = objection ?? noteOn(result);
    const said =
      opinion &&
      (review.callPk
        ? { review_rationale: opinion.passOn, change_kind: opinion.changeKind }
        : { question: opinion.passOn });
    await tx.db
      .update(reviews)
      .set({ modelUntil: null, modelNote, request: { ...review.request, ...said } })
      .where(eq(reviews.pk, review.pk));
    if (review.callPk) await store(tx, { changes: addToCounters(run, [["human_prompts", 1]]) });
    await announce(tx, review);
    await tellAddressees(tx, run, review);
    tx.record({ type: "review.passed_on", by: SYSTEM, run, reviewId: review.id });
  });
}

async function wasErasedSince(tx: Tx, run: RunRow, { createdAt }: ReviewRow): Promise<boolean> {
  const ofRun = and(eq(events.projectPk, run.projectPk), eq(events.runId, run.id));
  return (
    (await tx.db.$count(events, and(ofRun, eq(events.type, "payload.erased"), gte(events.createdAt, createdAt)))) > 0
  );
}

/** Why a decision that the model has reached must go to people all the same. */
async function objectionTo(
  tx: Tx,
  run: RunRow,
  review: ReviewRow,
  { action, note }: { action: string; note?: string },
  model: Consulted | undefined,
): Promise<string | undefined> {
  const isHuman = (await modeInForce(tx, run)) === "human";
  if (run.paused || isHuman || (await tx.db.$count(runs, and(eq(runs.pk, run.pk), isBraked))))
    return "The run came under closer watch while the model was looking at this.";
  const demands = await demandsOn(tx, { policy: await currentPolicy(tx, run), run, review });
  if (takesPeople(demands))
    return `While the model was looking, the policy came to ask for ${demands.approval ? "certain approvers" : "two people"}.`;
  if ((await digestOfCalls(tx.db, review)) !== model?.callsDigest)
    return "While the model was looking, more was observed than it had seen.";
  const [call] = review.callPk ? await tx.db.select().from(calls).where(eq(calls.pk, review.callPk)) : [];
  if (call && action === "continue") {
    const recovery = new Recovery(await loadRecovery(tx.db, run, call.taskId));
    if (recovery.task(call.taskId).stop || recovery.refusals[call.fingerprint])
      return "While the model was looking, the episode stopped or a person refused this call.";
    const { consent } = await reassess(tx, run, call, call.args);
    if (consent.denying) return "While the model was looking, a rule came to deny this call.";
    if (consent.asking || consent.uncovered.length > 0)
      return "While the model was looking, the rules came to ask a person about this call.";
    const counted = await lockLimits(tx, run, call.id, consent);
    if (isOverLimit(counted.consent)) return "While the model was looking, a rule's limit came to hold this call.";
    // It was counted when it was proposed, but not towards a limit that has been added since.
    await store(tx, { changes: counted.uses });
  }
  if (action !== "reorient") return undefined;
  const itsAttempts = sql`(select pk from ${attempts} where run_pk = ${run.pk} and step_id = ${review.request.step_id})`;
  const earlier = await tx.db.$count(
    reviews,
    and(sql`${reviews.attemptPk} in ${itsAttempts}`, eq(reviews.decidedById, MODEL_ID), eq(reviews.outcome, "revise")),
  );
  return earlier >= MAX_REORIENTS ? `The model has sent this step back twice, and would again: ${note}` : undefined;
}
