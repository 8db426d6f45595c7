import { and, eq, gte, isNull, ne, or } from "drizzle-orm";
import { attempts, type RunRow, reviews, runs } from "@/db/schema";
import { reasonsToReview } from "@/lib/rules/steps/reconcile";
import type { Identity } from "@/lib/server/access/actor";
import { isBraked } from "@/lib/server/projects/brake";
import type { Tx } from "@/lib/server/transaction";
import { openStepReview } from "./open-step-review";

/** A report to an ended run opens no review. Once the run goes on, it must not pass for accepted because of that. */
export async function reviewLateReports(tx: Tx, by: Identity, run: RunRow, endedAt: Date): Promise<void> {
  const unreviewed = or(isNull(reviews.id), and(ne(reviews.kind, "step"), eq(reviews.outcome, "proceed")));
  const late = await tx.db
    .select({ attempt: attempts, braked: isBraked })
    .from(attempts)
    .innerJoin(runs, eq(runs.pk, attempts.runPk))
    .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
    .where(and(eq(attempts.runPk, run.pk), gte(attempts.reportedAt, endedAt), unreviewed));
  for (const { attempt, braked } of late) {
    const reasons = reasonsToReview(attempt.triggers ?? [], { mode: run.mode, paused: run.paused || braked });
    if (reasons.length > 0)
      await openStepReview(tx, by, run, attempt, { kind: "step", reasons, timeoutSeconds: undefined });
  }
}
