import { and, eq, type SQL, sql } from "drizzle-orm";
import { type AttemptRecord, attempts, calls, type RunRow, reviews } from "@/db/schema";
import { readCommitment, readReport, readReported } from "@/lib/contract/checkpoint";
import { excerpt, listExcerpt } from "@/lib/contract/excerpt";
import { Problem } from "@/lib/contract/problem";
import type { AttemptView } from "@/lib/contract/timeline";
import { compareTools, observedOutsidePlan } from "@/lib/rules/steps/reconcile";
import { MODEL_ID } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { findRun } from "@/lib/server/runs/load";
import { observationsOf } from "@/lib/server/steps/observed";
import { commitmentOf } from "@/lib/server/steps/shape";
import { asText, oneLine } from "@/lib/text/plain";
import { titleOf } from "@/lib/text/title";
import { selectAttemptRows } from "./attempt-rows";

const MAX_TOOLS = 50;

async function loadAttempt(ctx: Services, run: RunRow, which: SQL): Promise<AttemptRecord> {
  const [attempt] = await ctx.db
    .select()
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), which));
  if (!attempt) throw new Problem("not_found", "This run has no attempt at that position.");
  return attempt;
}

/** An attempt for the screen, with every field bounded. */
export async function viewAttempt(ctx: Services, run: RunRow, which: SQL): Promise<AttemptView> {
  const attempt = await loadAttempt(ctx, run, which);
  const askedPeople = sql`exists (select from reviews r where r.call_pk = ${calls.pk} and r.model_until is null
    and r.decided_by_id is distinct from ${MODEL_ID})`;
  const [asked_call_count, observed, rows, itsReviews] = await Promise.all([
    ctx.db.$count(calls, and(eq(calls.attemptPk, attempt.pk), askedPeople)),
    observationsOf(ctx.db, attempt.pk),
    selectAttemptRows(ctx, run, which),
    ctx.db.select(summaryColumns).from(reviews).where(eq(reviews.attemptPk, attempt.pk)).orderBy(reviews.pk).limit(50),
  ]);
  const row = only(rows);
  const commitment = commitmentOf(attempt);
  const pre = readCommitment(commitment.pre);
  const post = readReport(attempt.post);
  const own = readReported(attempt.reportedReconcile, attempt.reportedSupervise);
  const tools = compareTools(pre.tools_planned, post.tools_used);
  const bounded = (names: string[]) => names.slice(0, MAX_TOOLS).map((name) => excerpt(name, 2_000).text);
  return {
    ...row,
    title: titleOf(pre.instruction) || row.title,
    run_id: run.id,
    from_transcript: run.importedFrom === "transcript",
    interpretation_derived: commitment.derived || run.importedFrom === "transcript",
    pre: attempt.pre && {
      instruction: excerpt(pre.instruction),
      interpretation: excerpt(pre.interpretation),
      approach: excerpt(pre.approach),
      predicted_output: excerpt(pre.predicted_output),
      metadata: excerpt(pre.metadata),
      confidence: oneLine(pre.confidence),
      scope_in: listExcerpt(pre.scope_in),
      scope_out: listExcerpt(pre.scope_out),
      assumptions: listExcerpt(pre.assumptions),
      tools_planned: listExcerpt(pre.tools_planned),
    },
    post: attempt.post && {
      actual_output: excerpt(post.actual_output),
      met_commitment: post.met_commitment,
      tools_used: listExcerpt([...new Set(post.tools_used)]),
      deviations: listExcerpt(post.deviations),
      concerns: listExcerpt(post.concerns),
      unexpected: listExcerpt(post.unexpected),
      decisions: listExcerpt(post.decisions),
    },
    unplanned_tools: bounded(tools.unplanned),
    unused_tools: bounded(tools.unused),
    observed: {
      unplanned_tools: observedOutsidePlan(pre.tools_planned, observed),
      last_check: observed.lastCheck,
      unpermitted: observed.unpermitted === true,
    },
    reported: attempt.reportedSupervise && {
      verdict: oneLine(own.verdict),
      correction: excerpt(own.correction),
      question: excerpt(own.question),
    },
    asked_call_count,
    reviews: itsReviews.map((review) => toSummary(ctx, review, run)),
  };
}

export async function getAttempt(ctx: Ctx, runId: string, position: number): Promise<AttemptView> {
  return viewAttempt(ctx, await findRun(ctx, runId), eq(attempts.position, position));
}

/** The whole of one field, for what an excerpt leaves out. */
export async function getAttemptField(ctx: Ctx, runId: string, position: number, field: string): Promise<string> {
  const attempt = await loadAttempt(ctx, await findRun(ctx, runId), eq(attempts.position, position));
  const holder = [commitmentOf(attempt).pre, attempt.post, attempt.reportedSupervise].find(
    (phase) => phase && Object.hasOwn(phase, field),
  );
  if (!holder) throw new Problem("not_found", "This attempt has no such field.");
  return asText(holder[field]);
}
