import { and, eq, gt, gte, inArray, isNull, max, min, ne, or, sql } from "drizzle-orm";
import { attempts, events, projects, type RunRow, reviews, runs } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import { readReported } from "@/lib/contract/checkpoint";
import type { Reason } from "@/lib/contract/reviews";
import { pilotPasses, reasonsToReview } from "@/lib/rules/steps/triggers";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { isBraked } from "@/lib/server/runs/paused";
import { openStepReview } from "./open-step-review";

const ofRun = (run: RunRow, type: EventType) => and(eq(events.runPk, run.pk), eq(events.type, type));

/** When the run last ceased to be running. Its `ended_at` is later if a person stopped it after it had ended. */
async function whenItEnded(tx: Tx, run: RunRow): Promise<Date | null> {
  const reopened = tx.db
    .select({ pk: max(events.pk) })
    .from(events)
    .where(ofRun(run, "run.reopened"));
  const [ended] = await tx.db
    .select({ at: min(events.createdAt) })
    .from(events)
    .where(and(ofRun(run, "run.ended"), gt(events.pk, sql`coalesce(${reopened}, 0)`)));
  return ended?.at ?? null;
}

/** What reaches an ended run opens no review. Once the run goes on, it must not pass for accepted because of that. */
export async function reviewLateReports(tx: Tx, by: Identity, run: RunRow): Promise<void> {
  const endedAt = await whenItEnded(tx, run);
  if (!endedAt) return;
  const verdicts = await tx.db
    .select({ data: events.data })
    .from(events)
    .where(and(ofRun(run, "step.supervise"), gte(events.createdAt, endedAt)));
  const judgedSteps = verdicts.map(({ data }) => String(data.step_id));
  const unreviewed = or(isNull(reviews.id), and(ne(reviews.kind, "step"), eq(reviews.outcome, "proceed")));
  const reportedLate = sql<boolean | null>`${and(gte(attempts.reportedAt, endedAt), unreviewed)}`;
  // A call that ran without permission can be reported after its step was.
  const isUnpermitted = sql<
    boolean | null
  >`${and(sql`strpos(${attempts.triggers}, 'unpermitted_call') > 0`, unreviewed)}`;
  const late = await tx.db
    .select({ attempt: attempts, braked: isBraked, policy: projects.policy, reportedLate, isUnpermitted })
    .from(attempts)
    .innerJoin(runs, eq(runs.pk, attempts.runPk))
    .innerJoin(projects, eq(projects.pk, runs.projectPk))
    .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
    .where(and(eq(attempts.runPk, run.pk), or(reportedLate, isUnpermitted, inArray(attempts.stepId, judgedSteps))));
  for (const { attempt, braked, policy, reportedLate, isUnpermitted } of late) {
    const triggers = attempt.triggers ?? [];
    const asksForPerson =
      readReported(null, attempt.reportedSupervise).verdict === "PAUSE" &&
      verdicts.some(({ data }) => data.step_id === attempt.stepId && data.attempt === attempt.attempt);
    const watch = { mode: run.mode, paused: run.paused || braked, policy };
    const isDue = (reportedLate || isUnpermitted) && !pilotPasses(triggers, watch);
    const ofReport = isDue ? reasonsToReview(triggers, watch) : [];
    const reasons: Reason[] = asksForPerson
      ? [...new Set([...triggers, ...ofReport, "agent_paused" as const])]
      : ofReport;
    if (reasons.length > 0)
      await openStepReview(tx, by, run, attempt, { kind: "step", reasons, timeoutSeconds: undefined });
  }
}
