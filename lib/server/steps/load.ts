import { and, desc, eq, getTableColumns, isNull, or } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Db } from "@/db/database";
import { lookup, wanted } from "@/db/lookup";
import { type AttemptRecord, attempts, type RunRow } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Phase } from "@/lib/contract/steps";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";

const selectAttempt = lookup((db) =>
  db
    .select({ place: wanted.place, ...getTableColumns(attempts) })
    .from(attempts)
    .where(
      and(
        eq(attempts.runPk, wanted.pk),
        eq(attempts.stepId, wanted.name),
        or(isNull(wanted.number), eq(attempts.attempt, wanted.number)),
      ),
    )
    .orderBy(desc(attempts.attempt))
    .limit(1),
);

/** That attempt of a step, or its latest. */
export async function findAttempt(
  db: Db,
  run: RunRow,
  stepId: string,
  attempt?: number,
): Promise<AttemptRecord | undefined> {
  return (await selectAttempt(db, { pk: run.pk, name: stepId, number: attempt }))[0];
}

export async function committedAttempt(tx: Tx, run: RunRow, input: { step_id: string; attempt?: number }) {
  const attempt = await findAttempt(tx.db, run, input.step_id, input.attempt);
  if (attempt) return attempt;
  const which = input.attempt ? `Attempt ${input.attempt} of this step` : "This step";
  throw new Problem("step_not_committed", `${which} has no commitment. Send its pre first.`);
}

/** Whether this phase of the attempt is already stored. Other content under the same identity is refused. */
export function isRetry(attempt: AttemptRecord, phase: Phase, contentDigest: string): boolean {
  const stored = attempt.digests[phase];
  if (stored && stored !== contentDigest) {
    throw new Problem(
      "conflict",
      `Attempt ${attempt.attempt} already has a different ${phase}. Start the next attempt with a new pre.`,
    );
  }
  return stored !== undefined;
}

export async function updateAttempt(tx: Tx, attempt: AttemptRecord, changes: PgUpdateSetSource<typeof attempts>) {
  return only(await tx.db.update(attempts).set(changes).where(eq(attempts.pk, attempt.pk)).returning());
}

/** A phase as it is stored: with the server's time where the agent gave none. */
export function stamped<Content extends { timestamp?: string }>(content: Content) {
  return { ...content, timestamp: content.timestamp ?? new Date().toISOString() };
}
