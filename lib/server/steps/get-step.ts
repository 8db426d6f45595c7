import { Problem } from "@/lib/contract/problem";
import type { Step } from "@/lib/contract/steps";
import type { Actor } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";
import { lockReview } from "@/lib/server/reviews/load";
import { findRun } from "@/lib/server/runs/load";
import { runtime } from "@/lib/server/runtime";
import { findAttempt } from "./load";
import { answerStep, toStep } from "./shape";

export async function getStep(actor: Actor, runId: string, stepId: string, number?: number): Promise<Step> {
  const run = await findRun(actor, runId);
  const attempt = await findAttempt(runtime().db, run, stepId, number);
  if (!attempt) throw new Problem("not_found", "This run has no such step or attempt.");
  const { reviewId } = attempt;
  if (!reviewId) return toStep(attempt, null, run);
  return transact(async (tx) => answerStep(tx, actor, (await lockReview(tx, actor, reviewId)).run, attempt));
}
