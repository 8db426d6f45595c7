import { Problem } from "@/lib/contract/problem";
import type { Step } from "@/lib/contract/steps";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { lockReview } from "@/lib/server/reviews/load";
import { findRun } from "@/lib/server/runs/load";
import { findAttempt } from "./load";
import { answerStep, toStep } from "./shape";

export async function getStep(ctx: Ctx, runId: string, stepId: string, number?: number): Promise<Step> {
  const run = await findRun(ctx, runId);
  const attempt = await findAttempt(ctx.db, run, stepId, number);
  if (!attempt) throw new Problem("not_found", "This run has no such step or attempt.");
  const { reviewId } = attempt;
  if (!reviewId) return toStep(ctx, attempt, null, run);
  return transact(ctx, async (tx) => answerStep(tx, (await lockReview(tx, reviewId)).run, attempt));
}
