import type { Evidence } from "@/lib/contract/evidence";
import { Problem } from "@/lib/contract/problem";
import type { Step } from "@/lib/contract/steps";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { evidenceOfAttempt, requireEvidenceReader } from "@/lib/server/evidence/of-attempt";
import { lockReview } from "@/lib/server/reviews/load";
import { findRun } from "@/lib/server/runs/load";
import { findAttempt } from "./load";
import { answerStep, toStep } from "./shape";

const noSuchAttempt = () => new Problem("not_found", "This run has no such step or attempt.");

export async function getStep(ctx: Ctx, runId: string, stepId: string, number?: number): Promise<Step> {
  const run = await findRun(ctx, runId);
  const attempt = await findAttempt(ctx.db, run, stepId, number);
  if (!attempt) throw noSuchAttempt();
  const { reviewId } = attempt;
  if (!reviewId) return toStep(ctx, attempt, null, run);
  return transact(ctx, async (tx) => answerStep(tx, (await lockReview(tx, reviewId)).run, attempt));
}

export async function getStepEvidence(ctx: Ctx, runId: string, stepId: string, number?: number): Promise<Evidence> {
  const run = await findRun(ctx, runId);
  requireEvidenceReader(ctx.actor, run);
  const attempt = await findAttempt(ctx.db, run, stepId, number);
  if (!attempt) throw noSuchAttempt();
  return evidenceOfAttempt(ctx, run, attempt);
}
