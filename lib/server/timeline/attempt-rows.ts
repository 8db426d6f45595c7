import { and, eq, type SQL, sql } from "drizzle-orm";
import { attempts, callFailed, calls, type RunRow, reviews } from "@/db/schema";
import { type AttemptRow, MAX_ROWS } from "@/lib/contract/timeline";
import { attemptState } from "@/lib/rules/steps/outcome";
import type { Services } from "@/lib/server/base/ctx";
import { titleOf } from "@/lib/text/title";

const ofAttempt = eq(calls.attemptPk, attempts.pk);

/**
 * A later success of the same class mends a failure, as does one that begins with the same two words, unless the failed call
 * was risky. A read that fails has only found nothing. The first test spares most steps the sorting.
 */
const hasUnmendedFailure = sql<boolean>`(exists (select from ${calls} where ${ofAttempt} and ${callFailed}) and exists (
  select from (
    select class, ${callFailed} as failed,
      bool_or(success) over (partition by class order by pk desc) as by_class,
      bool_or(success) over (partition by tool, split_part(summary, ' ', 1), split_part(summary, ' ', 2) order by pk desc) as by_words
    from ${calls} where ${ofAttempt}
  ) mended where failed and class <> 'read' and not by_class and (class = 'risky' or not by_words)))`;

/** What an attempt's state follows from. Needs a left join of its latest review, and reads no payload. */
export const stateColumns = (run: RunRow) => ({
  reported: sql<boolean>`${attempts.post} is not null`,
  flagged: attempts.flagged,
  superseded: attempts.superseded,
  confirmed: attempts.confirmed,
  hasUnmendedFailure,
  hasWaitingCall: sql<boolean>`${attempts.pk} in (
    select c.attempt_pk from reviews r join calls c on c.pk = r.call_pk where r.run_pk = ${run.pk} and r.status = 'pending' and c.attempt_pk is not null)`,
  review: { kind: reviews.kind, status: reviews.status, outcome: reviews.outcome },
});

type StateFacts = Omit<Parameters<typeof attemptState>[0], "mayStillReport"> & { superseded: boolean };

export const stateIn = (run: RunRow, facts: StateFacts) =>
  attemptState({ ...facts, mayStillReport: run.status === "running" && !facts.superseded });

export async function selectAttemptRows(ctx: Services, run: RunRow, where: SQL | undefined): Promise<AttemptRow[]> {
  const { db } = ctx;
  const rows = await db
    .select({
      ...stateColumns(run),
      line: {
        position: attempts.position,
        step_id: attempts.stepId,
        step_number: attempts.stepNumber,
        attempt: attempts.attempt,
        title: attempts.title,
        triggers: attempts.triggers,
        startedAt: attempts.startedAt,
        reportedAt: attempts.reportedAt,
        call_count: db.$count(calls, ofAttempt),
        failed_call_count: db.$count(calls, and(ofAttempt, callFailed)),
      },
    })
    .from(attempts)
    .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
    .where(and(eq(attempts.runPk, run.pk), where))
    .orderBy(attempts.position)
    .limit(MAX_ROWS);
  return rows.map(({ line: { startedAt, reportedAt, triggers, ...line }, ...facts }) => ({
    ...line,
    title: titleOf(line.title),
    state: stateIn(run, facts),
    triggers: triggers ?? [],
    started_at: startedAt.toISOString(),
    reported_at: reportedAt?.toISOString() ?? null,
  }));
}
