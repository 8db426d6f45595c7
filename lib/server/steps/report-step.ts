import { update } from "@/db/changes";
import { type AttemptRecord, attempts, dbNow, type ReviewRow, type RunRow } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { PostInput, Step } from "@/lib/contract/steps";
import { gatherEvidence, summarise } from "@/lib/rules/evidence/gather";
import type { StepRecord } from "@/lib/rules/evidence/record";
import { resolveDecision } from "@/lib/rules/reviews";
import { type Observations, reconcile } from "@/lib/rules/steps/reconcile";
import { pilotPasses, reasonsToReview, triggersToSendBack } from "@/lib/rules/steps/triggers";
import { SYSTEM } from "@/lib/server/base/actor";
import type { Ctx, PlanCtx } from "@/lib/server/base/ctx";
import { leaveBatch, type Plan, type PlanningTx } from "@/lib/server/base/executor";
import type { Locked } from "@/lib/server/base/review-hooks";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { findSentBack, loadRecord } from "@/lib/server/evidence/load-record";
import { applyDecision } from "@/lib/server/reviews/apply-decision";
import { collect } from "@/lib/server/reviews/collect";
import { isPaused } from "@/lib/server/runs/paused";
import { touchRun, writeToRun } from "@/lib/server/runs/write-to-run";
import { asText, oneLine } from "@/lib/text/plain";
import { committedAttempt, isRetry, stamped } from "./load";
import { toolsThatRan } from "./observed";
import { openStepReview } from "./open-step-review";
import { erasedReport, isErased, phaseEvent } from "./phases";
import { answerStep, latestReview, requireNotPending, toStep } from "./shape";

function readInput({ attempt: _number, timeout_seconds: timeoutSeconds, ...content }: PostInput) {
  return { timeoutSeconds, content, digest: digest(content) };
}
type Report = ReturnType<typeof readInput>;

type Facts = {
  run: RunRow;
  committed: AttemptRecord;
  earlierReview: ReviewRow | null;
  tools: Observations["tools"];
  record: StepRecord;
  /** Holdpoint has already returned an attempt at this step to the agent. */
  wasSentBack: boolean;
};

export function reportStep(ctx: Ctx, runId: string, input: PostInput): Promise<Step> {
  const report = readInput(input);
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, input),
    plan: (facts) => plan(ctx, facts, report),
  });
}

async function loadFacts(tx: PlanningTx, run: RunRow, input: PostInput): Promise<Facts> {
  const committed = await committedAttempt(tx, run, input);
  const [earlierReview, tools, sentBack] = await Promise.all([
    latestReview(tx, committed),
    toolsThatRan(tx.db, committed.pk),
    findSentBack(tx.db, committed),
  ]);
  const facts = { run, committed, earlierReview, tools, wasSentBack: sentBack !== undefined };
  if (committed.post || (tools.length === 0 && !committed.sightings && !sentBack))
    return { ...facts, record: { calls: [] } };
  // A step's calls can be megabytes.
  leaveBatch(tx);
  return {
    ...facts,
    record: { ...(await loadRecord(tx.db, run, committed)), report: asText(input.actual_output ?? "") },
  };
}

function plan(ctx: PlanCtx, facts: Facts, report: Report): Plan<Step> {
  const { run, committed, earlierReview, tools, wasSentBack } = facts;
  const { content, digest, timeoutSeconds = ctx.actor.project.policy.deadlines.step } = report;
  if (isRetry(committed, "post", digest)) return { finish: (tx) => answerStep(tx, run, committed) };
  requireNotPending(ctx, earlierReview, run);

  const evidence = gatherEvidence(facts.record);
  const triggers = reconcile(readCommitment(committed.pre), readReport(content), {
    tools,
    triggers: evidence.triggers,
  });
  const paused = isPaused(ctx.actor, run);
  const watch = { mode: run.mode, paused, policy: ctx.actor.project.policy };
  const reasons = run.status === "running" ? reasonsToReview(triggers, watch) : [];
  // Neither a model nor a pilot overrules a person's no, whether to the plan or to a call.
  const wasRefused = (earlierReview?.outcome ?? "proceed") !== "proceed" || triggers.includes("unpermitted_call");
  const sendingBack = wasRefused ? [] : triggersToSendBack(triggers, { ...watch, wasSentBack });
  const passes = !wasRefused && pilotPasses(triggers, watch);

  const reported = {
    post: isErased(committed) ? erasedReport(content.step_id) : stamped(content),
    digests: { ...committed.digests, post: digest },
    triggers,
    summary: isErased(committed) ? null : summarise(evidence),
    flagged: committed.flagged || triggers.length > 0,
    confirmed: content.met_commitment === true,
    wouldAsk: passes && sendingBack.length === 0 ? (reasons[0] ?? null) : null,
  };
  const attempt = { ...committed, ...reported };
  const writes = {
    changes: [update(attempts, committed, { ...reported, reportedAt: dbNow }), touchRun(run)],
    events: [phaseEvent("post", ctx.actor, run, attempt)],
  };

  if (reasons.length === 0 || passes) return { ...writes, reply: toStep(ctx, attempt, earlierReview, run) };
  const findings = isErased(committed) ? [] : evidence.findings.filter(({ trigger }) => reasons.includes(trigger));
  const ask = { kind: "step" as const, reasons, timeoutSeconds, why: oneLine(findings[0]?.text) || undefined };
  const told = findings.filter(({ trigger }) => sendingBack.includes(trigger)).map(({ to_agent }) => to_agent);
  const toModel = run.mode === "supervised" && !paused && !wasRefused && !wasSentBack;
  return {
    ...writes,
    async finish(tx) {
      const review = await openStepReview(
        tx,
        tx.actor,
        run,
        attempt,
        told.length > 0 ? { ...ask, decidedAtOnce: true } : { ...ask, toModel },
      );
      return toStep(tx, attempt, told.length > 0 ? await sendBack(tx, { run, review }, told) : review, run);
    },
  };
}

const MAX_FACTS_TOLD = 5;

async function sendBack(tx: ActorTx, locked: Locked, facts: string[]): Promise<ReviewRow> {
  const input = { action: "reorient" as const, note: facts.slice(0, MAX_FACTS_TOLD).join("\n") };
  const decided = await applyDecision(tx, locked, {
    by: SYSTEM,
    input,
    resolution: resolveDecision(locked.review, input),
  });
  return collect(tx, locked.run, decided);
}
