import { and, between, eq, or, type SQL, sql } from "drizzle-orm";
import { attempts, callFailed, calls, type RunRow, reviews } from "@/db/schema";
import { type AttemptRow, MAX_ROWS } from "@/lib/contract/timeline";
import { attemptState } from "@/lib/rules/steps/outcome";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { findRun } from "@/lib/server/runs/load";

/** What an attempt's state follows from. Needs a left join of its latest review, and reads no payload. */
export const stateColumns = (run: RunRow) => ({
  reported: sql<boolean>`${attempts.post} is not null`,
  flagged: attempts.flagged,
  superseded: attempts.superseded,
  confirmed: attempts.confirmed,
  hasFailedCall: sql<boolean>`exists (select from ${calls} where ${calls.attemptPk} = ${attempts.pk} and ${callFailed})`,
  hasWaitingCall: sql<boolean>`${attempts.pk} in (
    select c.attempt_pk from reviews r join calls c on c.pk = r.call_pk where r.run_pk = ${run.pk} and r.status = 'pending' and c.attempt_pk is not null)`,
  review: { kind: reviews.kind, status: reviews.status, outcome: reviews.outcome },
});

type StateFacts = Omit<Parameters<typeof attemptState>[0], "mayStillReport"> & { superseded: boolean };

export const stateIn = (run: RunRow, facts: StateFacts) =>
  attemptState({ ...facts, mayStillReport: run.status === "running" && !facts.superseded });

export async function selectAttemptRows(ctx: Services, run: RunRow, where: SQL | undefined): Promise<AttemptRow[]> {
  const { db } = ctx;
  const itsCalls = eq(calls.attemptPk, attempts.pk);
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
        call_count: db.$count(calls, itsCalls),
        failed_call_count: db.$count(calls, and(itsCalls, callFailed)),
      },
    })
    .from(attempts)
    .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
    .where(and(eq(attempts.runPk, run.pk), where))
    .orderBy(attempts.position)
    .limit(MAX_ROWS);
  return rows.map(({ line: { startedAt, reportedAt, triggers, ...line }, ...facts }) => ({
    ...line,
    state: stateIn(run, facts),
    triggers: triggers ?? [],
    started_at: startedAt.toISOString(),
    reported_at: reportedAt?.toISOString() ?? null,
  }));
}

export async function listAttemptRows(ctx: Ctx, runId: string, ranges: [number, number][]) {
  const wanted = or(...ranges.map(([from, to]) => between(attempts.position, from, to)));
  return { items: await selectAttemptRows(ctx, await findRun(ctx, runId), wanted), next_cursor: null };
}
