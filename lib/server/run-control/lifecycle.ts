import { eq } from "drizzle-orm";
import { dbNow, type RunRow, reviews } from "@/db/schema";
import type { RunStatus } from "@/lib/contract/runs";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { spendApprovals } from "@/lib/server/calls/answer-call";
import { endGrants } from "@/lib/server/grants/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { recheckApprovalsOfRun } from "@/lib/server/reviews/take-back";
import { updateRun } from "@/lib/server/runs/load";
import { reviewLateReports } from "@/lib/server/steps/review-late-reports";

/** However a run ends, nothing of it stays pending. The caller holds its lock. */
export async function closeRun(
  tx: Tx,
  by: Identity,
  run: RunRow,
  status: Exclude<RunStatus, "running">,
): Promise<RunRow> {
  const ended = await updateRun(tx, run, { status, endedAt: dbNow });
  tx.record({ type: "run.ended", by, run, data: { status } });
  await withdrawReviews(tx, by, eq(reviews.runPk, run.pk), "run_ended");
  await recheckApprovalsOfRun(tx, ended);
  await spendApprovals(tx, run);
  await endGrants(tx, by, run, "run_ended");
  return ended;
}

export async function reopenRun(tx: Tx, by: Identity, run: RunRow): Promise<RunRow> {
  tx.record({ type: "run.reopened", by, run });
  const reopened = await updateRun(tx, run, { status: "running", endedAt: null });
  await reviewLateReports(tx, by, reopened);
  return reopened;
}
