import { and, desc, eq } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Db } from "@/db/database";
import { type AttemptRecord, attempts, type RunRow } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Phase } from "@/lib/contract/steps";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";

/** That attempt of a step, or its latest. */
export async function findAttempt(
  db: Db,
  run: RunRow,
  stepId: string,
  attempt?: number,
): Promise<AttemptRecord | undefined> {
  const [found] = await db
    .select()
    .from(attempts)
    .where(
      and(eq(attempts.runPk, run.pk), eq(attempts.stepId, stepId), attempt ? eq(attempts.attempt, attempt) : undefined),
    )
    .orderBy(desc(attempts.attempt))
    .limit(1);
  return found;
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
