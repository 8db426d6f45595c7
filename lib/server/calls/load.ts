import {
  type AnyColumn,
  and,
  desc,
  eq,
  getTableColumns,
  isNotNull,
  isNull,
  lte,
  ne,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import type { Db } from "@/db/database";
import { lookup, wanted } from "@/db/lookup";
import { attempts, type CallRecord, calls, dbNow, type RunRow, reviews } from "@/db/schema";
import { MAX_KEPT_ARGS } from "@/lib/rules/recovery/observe";
import { only } from "@/lib/server/base/queries";
import { parseExact } from "@/lib/text/json";

// These can be megabytes, which a small request must not make its whole batch wait for.
const { args, editedArgs, output, error, sightings, preview, ...smallColumns } = getTableColumns(calls);
const argsThatRan = sql`coalesce(${editedArgs}, ${args})`;
/** A character takes at most three bytes. */
const hasLongArgs = sql<boolean>`coalesce(octet_length(${argsThatRan}), 0) > ${sql.raw(`${MAX_KEPT_ARGS * 3}`)}`;

/** A call without its long texts. `shortArgs` are those that it ran with, unless they are too long for an episode to keep. */
export type KnownCall = Pick<CallRecord, keyof typeof smallColumns> & { hasLongArgs: boolean; shortArgs: unknown };

const selectCall = lookup((db) =>
  db
    .select({
      place: wanted.place,
      ...smallColumns,
      hasLongArgs: hasLongArgs.as("has_long_args"),
      shortArgs: sql<string | null>`case when not ${hasLongArgs} then ${argsThatRan} end`.as("short_args"),
    })
    .from(calls)
    .where(and(eq(calls.runPk, wanted.pk), eq(calls.id, wanted.name)))
    .limit(1),
);

const withParsedArgs = (call: KnownCall & { shortArgs: string | null }): KnownCall => ({
  ...call,
  shortArgs: call.shortArgs === null ? null : parseExact(call.shortArgs),
});

export async function findCall(db: Db, run: RunRow, id: string): Promise<KnownCall | undefined> {
  const [call] = await selectCall(db, { pk: run.pk, name: id });
  return call && withParsedArgs(call);
}

/** For a call that is known to be there. */
export const storedCall = async (db: Db, run: RunRow, id: string): Promise<KnownCall> =>
  withParsedArgs(only(await selectCall(db, { pk: run.pk, name: id })));

const newestAttempt = (condition: SQL | undefined, order: AnyColumn) =>
  lookup((db) =>
    db
      .select({ place: wanted.place, pk: attempts.pk, stepId: attempts.stepId })
      .from(attempts)
      .where(and(eq(attempts.runPk, wanted.pk), condition))
      .orderBy(desc(order))
      .limit(1),
  );

const selectOfStep = newestAttempt(eq(attempts.stepId, wanted.name), attempts.attempt);
const selectUnreported = newestAttempt(and(isNull(attempts.post), sql`not ${attempts.superseded}`), attempts.position);
const selectLatest = newestAttempt(undefined, attempts.position);

/** A live call belongs to the step that it names, or else to the latest one that has not reported. */
export async function attemptForCall(db: Db, run: RunRow, stepId: string | undefined): Promise<number | null> {
  if (run.attemptCount === 0) return null;
  const [attempt] = await (stepId ? selectOfStep : selectUnreported)(db, { pk: run.pk, name: stepId });
  return attempt?.pk ?? null;
}

export async function latestStepId(db: Db, run: RunRow): Promise<string | undefined> {
  return (await selectLatest(db, { pk: run.pk }))[0]?.stepId;
}

/** Whether a card about this task's stopped episode has gone unanswered. */
export async function hasStopCardExpired(
  db: Db,
  run: RunRow,
  task: { id: string; generation: number },
): Promise<boolean> {
  const unanswered = or(
    eq(reviews.status, "expired"),
    and(eq(reviews.status, "pending"), lte(reviews.deadline, dbNow)),
  );
  const cards = await db
    .select({ card: calls.card })
    .from(reviews)
    .innerJoin(calls, eq(calls.reviewId, reviews.id))
    .where(
      and(
        eq(reviews.runPk, run.pk),
        eq(calls.pk, reviews.callPk),
        eq(calls.taskId, task.id),
        eq(calls.generation, task.generation),
        ne(reviews.kind, "plan"),
        unanswered,
      ),
    );
  return cards.some(({ card }) => card?.episodeStopped);
}

const selectSummarised = lookup((db) =>
  db
    .select({ place: wanted.place, pk: attempts.pk })
    .from(attempts)
    .where(and(eq(attempts.pk, wanted.pk), isNotNull(attempts.summary)))
    .limit(1),
);

export async function findSummarised(db: Db, attemptPk: number | null): Promise<{ pk: number } | undefined> {
  return attemptPk ? (await selectSummarised(db, { pk: attemptPk }))[0] : undefined;
}
