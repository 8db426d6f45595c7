import { eq } from "drizzle-orm";
import { insert, update } from "@/db/changes";
import { attempts, calls, dbNow, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import { type ObservationInput, ROOT_TASK } from "@/lib/contract/calls";
import type { HandedMessage } from "@/lib/contract/messages";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { Observed } from "@/lib/contract/recovery";
import { checkoutsFor } from "@/lib/rules/checkouts";
import { assess } from "@/lib/rules/recovery/assess";
import { observe, wasInterrupted } from "@/lib/rules/recovery/observe";
import { Recovery, type RecoveryState } from "@/lib/rules/recovery/state";
import type { Ctx, PlanCtx } from "@/lib/server/base/ctx";
import { leaveBatch, type Plan, type PlanningTx } from "@/lib/server/base/executor";
import { paced } from "@/lib/server/base/pace";
import { handOver, handOverAgain, hasHadMessages, hasWaitingMessages } from "@/lib/server/messages/hand-over";
import { hasWaitingCall, loadRecovery, toEpisode } from "@/lib/server/recovery/load";
import { alignWaitingCards, recoveryWrites } from "@/lib/server/recovery/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { isUsageDue } from "@/lib/server/runs/budgets";
import { touchRun, writeToRun } from "@/lib/server/runs/write-to-run";
import { digesting } from "@/lib/text/digest";
import { writingAhead } from "@/lib/text/json";
import { flagUnpermitted } from "./flag-unpermitted";
import { attemptForCall, findCall, findSummarised, type KnownCall, storedCall } from "./load";
import { classedColumns, contextOf, describedColumns, type PreparedCall, prepareCall } from "./record";

type Facts = {
  run: RunRow;
  proposed: KnownCall | undefined;
  permitted: boolean;
  /** Where a call that was never proposed belongs. */
  attemptPk: number | null;
  /** The attempt whose stored summary this result puts out of date, because it has reported already. */
  summarised: { pk: number } | undefined;
  episodes: RecoveryState;
  /** Whether another call of the same task waits for a person. */
  taskWaits: boolean;
};

type Observation = {
  given: ObservationInput;
  observationDigest: string;
  storedOutput: unknown;
  at: Date;
  /** It comes from a hook's spool, so no model reads the reply. */
  isLate: boolean;
  /** Only if the observation describes its call. */
  prepared: PreparedCall | undefined;
};

export async function observeCall(
  ctx: Ctx,
  runId: string,
  given: ObservationInput,
  { isLate = false } = {},
): Promise<Observed> {
  const observation = {
    given,
    at: new Date(),
    isLate,
    observationDigest: await paced(digesting(given)),
    storedOutput: await paced(writingAhead(given.output)),
    prepared: given.tool ? await prepareCall({ tool: given.tool, args: given.args ?? {} }) : undefined,
  };
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, given),
    plan: (facts) => plan(ctx, facts, observation),
  });
}

async function loadFacts(tx: PlanningTx, run: RunRow, input: ObservationInput): Promise<Facts> {
  const proposed = await findCall(tx.db, run, input.call_id);
  const permitted = !proposed || proposed.observed !== null || (await settlePermission(tx, run, proposed));
  const taskId = proposed?.taskId ?? input.task_id ?? ROOT_TASK;
  const [episodes, taskWaits, attemptPk] = await Promise.all([
    loadRecovery(tx.db, run, taskId),
    hasWaitingCall(tx.db, run, taskId),
    proposed ? null : attemptForCall(tx.db, run, input.step_id),
  ]);
  const summarised = await findSummarised(tx.db, proposed?.attemptPk ?? attemptPk);
  return { run, proposed, permitted, attemptPk, summarised, episodes, taskWaits };
}

/** Whether the call was free to run. A card about a call that is over has nothing left to decide. */
async function settlePermission(tx: PlanningTx, run: RunRow, call: KnownCall): Promise<boolean> {
  if (!call.reviewId) return call.route === null || call.route === "allow";
  leaveBatch(tx);
  const review = await currentReview(tx, call.reviewId);
  if (review.status === "pending") {
    await withdrawReviews(tx, tx.actor, eq(reviews.id, review.id), "withdrawn");
    return false;
  }
  // A yes may be taken back later, but an agent that had been given it was right to act on it.
  const { outcome, collectedAt, takenBackAt } = review.collectedAt ? review : await collect(tx, run, review);
  return outcome === "proceed" || Boolean(collectedAt && takenBackAt && collectedAt < takenBackAt);
}

function describeUnproposed(
  ctx: PlanCtx,
  { run, attemptPk }: Facts,
  recovery: Recovery,
  { given: input, prepared }: Observation,
) {
  if (!input.tool)
    throw invalidField("tool", "No proposal has this call_id, so the observation needs `tool` and `args`.");
  const call = { ...input, tool: input.tool, args: input.args ?? {}, checkouts: checkoutsFor(run.details) };
  return {
    ...describedColumns(run, call),
    ...classedColumns(run, call, assess(call, contextOf(ctx, run, call, []), prepared?.fingerprint)),
    attemptPk,
    generation: recovery.task(input.task_id ?? ROOT_TASK).generation,
  };
}

/** Released clients read only `guidance`. The messages stay out of the stored reply, so that erasing has one place to go. */
function withMessages(reply: Observed, messages: HandedMessage[]): Observed {
  if (messages.length === 0) return reply;
  const guidance = [reply.guidance, ...messages.map((message) => message.guidance)].filter(Boolean).join("\n\n");
  return { ...reply, guidance, messages };
}

function plan(ctx: PlanCtx, facts: Facts, observation: Observation): Plan<Observed> {
  const { given, observationDigest, storedOutput, prepared, at, isLate } = observation;
  const { run, proposed } = facts;
  const carrier = `call:${given.call_id}`;
  if (proposed?.observed) {
    const { observed } = proposed;
    if (proposed.observationDigest !== observationDigest)
      throw new Problem("conflict", "This call already has another result. Give each call an id of its own.");
    if (!hasHadMessages(run)) return { reply: observed };
    return { finish: async (tx) => withMessages(observed, await handOverAgain(tx, run, carrier)) };
  }
  const input = proposed?.erased
    ? { ...given, output: undefined, err_summary: given.success ? undefined : ERASED }
    : given;
  const recovery = new Recovery(facts.episodes);
  const call = proposed ?? describeUnproposed(ctx, facts, recovery, observation);
  const args = "args" in call ? call.args : call.hasLongArgs ? undefined : call.shortArgs;
  const seen = { ...call, args, subject: call.context.subject };
  const guidance = observe(recovery, seen, { ...input, generation: input.generation ?? call.generation }, at);
  const reply = { episode: toEpisode(run, recovery.task(call.taskId), facts.taskWaits), guidance };

  const { success, err_summary: error } = input;
  const interrupted = wasInterrupted(input);
  const unpermitted = !facts.permitted && !interrupted;
  const result = {
    observationDigest,
    observed: reply,
    interrupted,
    unpermitted,
    success,
    error,
    output: proposed?.erased ? undefined : storedOutput,
    observedAt: dbNow,
  };
  const { episodeChanges, changes, events } = recoveryWrites({ by: ctx.actor, run }, facts.episodes, recovery);
  const data = { call_id: call.id, success, unpermitted, digest: observationDigest };
  const usageDue = !isLate && isUsageDue(run, ctx.actor.project.policy.budgets, at);
  const writes = {
    changes: [
      proposed ? update(calls, proposed, result) : insert(calls, { ...call, args: prepared?.storedArgs, ...result }),
      touchRun(run, usageDue ? { usageAskedAt: at } : {}),
      ...(facts.summarised ? [update(attempts, facts.summarised, { summary: null })] : []),
      ...changes,
    ],
    events: [{ type: "call.observed" as const, by: ctx.actor, run, data }, ...events],
  };
  const answer: Observed = usageDue ? { ...reply, usage_due: true } : reply;
  // No model reads the reply about an interrupted call, and what a sub-agent hears ends with its task.
  const carriesMessages =
    hasWaitingMessages(run) && !isLate && !interrupted && !(call.sourceAgent && call.taskId !== ROOT_TASK);
  if (!unpermitted && !carriesMessages && episodeChanges.length === 0) return { ...writes, reply: answer };
  return {
    ...writes,
    async finish(tx) {
      await alignWaitingCards(tx, run, episodeChanges);
      if (unpermitted) await flagUnpermitted(tx, run, await storedCall(tx.db, run, call.id));
      return withMessages(answer, carriesMessages ? await handOver(tx, run, carrier) : []);
    },
  };
}
