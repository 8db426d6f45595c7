import { update } from "@/db/changes";
import { type AttemptRecord, attempts, dbNow, type ReviewRow, type RunRow } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { PostInput, Step } from "@/lib/contract/steps";
import { type Observations, reasonsToReview, reconcile } from "@/lib/rules/steps/reconcile";
import type { Ctx, PlanCtx } from "@/lib/server/base/ctx";
import type { Plan } from "@/lib/server/base/executor";
import { digest } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import { isPaused } from "@/lib/server/runs/paused";
import { touchRun, writeToRun } from "@/lib/server/runs/write-to-run";
import { committedAttempt, isRetry, stamped } from "./load";
import { observationsOf } from "./observed";
import { openStepReview } from "./open-step-review";
import { erasedReport, isErased, phaseEvent } from "./phases";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

function readInput({ attempt: _number, timeout_seconds: timeoutSeconds, ...content }: PostInput) {
  return { timeoutSeconds, content, digest: digest(content) };
}
type Report = ReturnType<typeof readInput>;

type Facts = { run: RunRow; committed: AttemptRecord; earlierReview: ReviewRow | null; observations: Observations };

export function reportStep(ctx: Ctx, runId: string, input: PostInput): Promise<Step> {
  const report = readInput(input);
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, input),
    plan: (facts) => plan(ctx, facts, report),
  });
}

async function loadFacts(tx: Tx, run: RunRow, input: PostInput): Promise<Facts> {
  const committed = await committedAttempt(tx, run, input);
  const [earlierReview, observations] = await Promise.all([
    latestReview(tx, committed),
    observationsOf(tx.db, committed.pk),
  ]);
  return { run, committed, earlierReview, observations };
}

function plan(ctx: PlanCtx, { run, committed, earlierReview, observations }: Facts, report: Report): Plan<Step> {
  const { content, digest, timeoutSeconds = ctx.actor.project.policy.deadlines.step } = report;
  if (isRetry(committed, "post", digest)) return { finish: (tx) => answerStep(tx, run, committed) };
  requireNotPending(ctx, earlierReview, run);

  const triggers = reconcile(readCommitment(committed.pre), readReport(content), observations);
  const reported = {
    post: isErased(committed) ? erasedReport(content.step_id) : stamped(content),
    digests: { ...committed.digests, post: digest },
    triggers,
    flagged: committed.flagged || triggers.length > 0,
    confirmed: content.met_commitment === true,
  };
  const attempt = { ...committed, ...reported };
  const writes = {
    changes: [update(attempts, committed, { ...reported, reportedAt: dbNow }), touchRun(run)],
    events: [phaseEvent("post", ctx.actor, run, attempt)],
  };

  const paused = isPaused(ctx.actor, run);
  const reasons = run.status === "running" ? reasonsToReview(triggers, { mode: run.mode, paused }) : [];
  if (reasons.length === 0) return { ...writes, reply: toStep(ctx, attempt, earlierReview, run) };
  // No model overrules a person's no, whether to the plan or to a call.
  const wasRefused = (earlierReview?.outcome ?? "proceed") !== "proceed" || triggers.includes("unpermitted_call");
  const ask = {
    kind: "step" as const,
    reasons,
    timeoutSeconds,
    toModel: run.mode === "supervised" && !paused && !wasRefused,
  };
  return {
    ...writes,
    finish: async (tx) => toStep(tx, attempt, await openStepReview(tx, tx.actor, run, attempt, ask), run),
  };
}
