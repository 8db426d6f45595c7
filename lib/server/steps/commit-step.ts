import type { AttemptRecord, RunRow } from "@/db/schema";
import type { HandedMessage } from "@/lib/contract/messages";
import { Problem } from "@/lib/contract/problem";
import type { PreInput, Step } from "@/lib/contract/steps";
import type { Ctx, PlanCtx } from "@/lib/server/base/ctx";
import type { Plan } from "@/lib/server/base/executor";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { handOver, handOverAgain, hasWaitingMessages } from "@/lib/server/messages/hand-over";
import { requireRunning } from "@/lib/server/runs/load";
import { writeToRun } from "@/lib/server/runs/write-to-run";
import { addAttempt } from "./add-attempt";
import { committedAttempt, findAttempt, isRetry, stamped } from "./load";
import { openStepReview } from "./open-step-review";
import { phaseEvent } from "./phases";
import { answerStep, latestReview, toStep } from "./shape";

function readInput({ attempt: number, hold, timeout_seconds: timeoutSeconds, ...content }: PreInput) {
  return { number, hold, timeoutSeconds, content, digest: digest({ ...content, hold }) };
}
type Commitment = ReturnType<typeof readInput>;

type Facts = {
  run: RunRow;
  latest: AttemptRecord | undefined;
  /** The stored attempt that this commitment names, or seems to repeat. */
  repeated: AttemptRecord | undefined;
};

export function commitStep(ctx: Ctx, runId: string, input: PreInput): Promise<Step> {
  const commitment = readInput(input);
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, commitment),
    plan: (facts) => plan(ctx, facts, commitment),
  });
}

async function loadFacts(tx: Tx, run: RunRow, { number, content, digest }: Commitment): Promise<Facts> {
  const latest = await findAttempt(tx.db, run, content.step_id);
  if (!latest || (number ?? 0) > latest.attempt) return { run, latest, repeated: undefined };
  if (number) return { run, latest, repeated: await findAttempt(tx.db, run, content.step_id, number) };
  // Without an attempt number, the same commitment is a retry, unless the agent was told to try again.
  const repeats = latest.digests.pre === digest && (await latestReview(tx, latest))?.outcome !== "revise";
  return { run, latest, repeated: repeats ? latest : undefined };
}

const carrierOf = ({ step_id, attempt }: Step) => `step:${attempt}:${step_id}`;

const withMessages = (step: Step, messages: HandedMessage[]): Step =>
  messages.length > 0 ? { ...step, messages } : step;

function plan(ctx: PlanCtx, { run: before, latest, repeated }: Facts, commitment: Commitment): Plan<Step> {
  const { number, hold, content, digest, timeoutSeconds = ctx.actor.project.policy.deadlines.plan } = commitment;
  // After the run's end, a retry may still learn its answer, but is never told to start work.
  if (!repeated?.reviewId && !repeated?.post) requireRunning(before);
  if (repeated && isRetry(repeated, "pre", digest)) return { finish: (tx) => answerRetry(tx, before, repeated) };

  const { attempt, changes, run } = addAttempt(before, latest, {
    stepId: content.step_id,
    pre: stamped(content),
    digests: { pre: digest },
  });
  if (number !== undefined && number !== attempt.attempt)
    throw new Problem(
      "conflict",
      `Attempts count from 1 without gaps. The next attempt of this step is ${attempt.attempt}.`,
    );
  const writes = { changes, events: [phaseEvent("pre", ctx.actor, run, attempt)] };
  const unreported = { post: null, triggers: null, reportedReconcile: null, reportedSupervise: null };
  if (!hold) {
    const reply = toStep(ctx, { ...attempt, ...unreported }, null, run);
    if (!hasWaitingMessages(run)) return { ...writes, reply };
    return { ...writes, finish: async (tx) => withMessages(reply, await handOver(tx, run, carrierOf(reply))) };
  }
  return {
    ...writes,
    async finish(tx) {
      const stored = await committedAttempt(tx, run, content);
      const ask = { kind: "plan" as const, reasons: ["plan_held" as const], timeoutSeconds };
      return toStep(tx, stored, await openStepReview(tx, tx.actor, run, stored, ask), run);
    },
  };
}

async function answerRetry(tx: ActorTx, run: RunRow, attempt: AttemptRecord): Promise<Step> {
  const step = await answerStep(tx, run, attempt);
  if (step.outcome !== "proceed" || step.post) return step;
  requireRunning(run);
  const carried = await handOverAgain(tx, run, carrierOf(step));
  // A held plan may be refused, so its messages wait for the reply that lets the work start.
  return withMessages(step, step.review && carried.length === 0 ? await handOver(tx, run, carrierOf(step)) : carried);
}
