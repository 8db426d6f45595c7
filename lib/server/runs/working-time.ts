import { and, eq, gt, inArray, isNotNull, isNull, ne, or, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Db } from "@/db/database";
import { attempts, calls, events, type RunRow, reviews } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import { type Span, workingMs } from "@/lib/rules/budgets/working-time";

const PAUSE_EVENTS: EventType[] = [
  "run.paused",
  "run.resumed",
  "key.paused",
  "key.resumed",
  "project.paused",
  "project.resumed",
];

const next = alias(attempts, "next");
const isNextAttempt = and(
  eq(next.runPk, attempts.runPk),
  eq(next.stepId, attempts.stepId),
  eq(next.attempt, sql`${attempts.attempt} + 1`),
);

const spanOf = (from: Date, to: Date | null | undefined): Span => ({
  from: from.getTime(),
  to: to?.getTime() ?? Number.POSITIVE_INFINITY,
});

/** The run's own pauses, and the brakes on its key and project. */
async function loadPauses(db: Db, run: RunRow): Promise<Span[]> {
  const found = await db
    .select({ type: events.type, data: events.data, at: events.createdAt })
    .from(events)
    .where(
      and(
        eq(events.projectPk, run.projectPk),
        inArray(events.type, PAUSE_EVENTS),
        or(isNull(events.runPk), eq(events.runPk, run.pk)),
      ),
    )
    .orderBy(events.pk);
  const own = found.filter(({ type, data }) => !type.startsWith("key.") || data.id === run.creatorId);
  return own.flatMap(({ type, at }, index) => {
    if (!type.endsWith(".paused")) return [];
    const resumed = type.replace("paused", "resumed");
    return spanOf(at, own.find((later, place) => place > index && later.type === resumed)?.at);
  });
}

/** How long a run has worked. Each proposal stores the sum, so only what has happened since the last one is read. */
export async function loadWorkedMs(db: Db, run: RunRow, now: Date): Promise<number> {
  const from = run.workedUntil ?? run.createdAt;
  const [steps, cards, pauses, uncountedCalls] = await Promise.all([
    db
      .select({ startedAt: attempts.startedAt, reportedAt: attempts.reportedAt, replacedAt: next.startedAt })
      .from(attempts)
      .leftJoin(next, isNextAttempt)
      .where(and(eq(attempts.runPk, run.pk), or(isNull(attempts.reportedAt), gt(attempts.reportedAt, from)))),
    db
      .select({
        openedAt: reviews.createdAt,
        closedAt: reviews.closedAt,
        deadline: reviews.deadline,
        collectedAt: reviews.collectedAt,
      })
      .from(reviews)
      .where(
        and(
          eq(reviews.runPk, run.pk),
          or(isNull(reviews.closedAt), gt(reviews.closedAt, from), gt(reviews.collectedAt, from)),
          // No agent waits for the card about a call that ran without permission.
          or(ne(reviews.kind, "step"), isNotNull(reviews.attemptPk)),
        ),
      ),
    loadPauses(db, run),
    run.workedUntil
      ? []
      : db
          .select({ proposedAt: calls.createdAt, observedAt: calls.observedAt })
          .from(calls)
          .where(eq(calls.runPk, run.pk)),
  ]);
  const signs = [
    from,
    run.seenAt,
    ...steps.flatMap(({ startedAt, reportedAt }) => [startedAt, reportedAt]),
    ...cards.flatMap(({ openedAt, collectedAt }) => [openedAt, collectedAt]),
    ...uncountedCalls.flatMap(({ proposedAt, observedAt }) => [proposedAt, observedAt]),
  ];
  return (
    run.workedMs +
    workingMs(spanOf(from, run.endedAt ?? now), {
      steps: steps.map(({ startedAt, reportedAt, replacedAt }) => spanOf(startedAt, reportedAt ?? replacedAt)),
      waits: [...pauses, ...cards.map(({ openedAt, closedAt, deadline }) => spanOf(openedAt, closedAt ?? deadline))],
      signs: signs.flatMap((at) => at?.getTime() ?? []),
    })
  );
}
