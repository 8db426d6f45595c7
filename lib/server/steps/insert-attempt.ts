import { type AttemptRecord, attempts, type RunRow } from "@/db/schema";
import { readCommitment } from "@/lib/contract/checkpoint";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";
import { updateRun } from "@/lib/server/runs/load";
import { oneLine } from "@/lib/text/plain";
import { updateAttempt } from "./load";

type Content = Omit<typeof attempts.$inferInsert, "runPk" | "attempt" | "position" | "stepNumber" | "title">;

/** The place of the attempt that follows `previous`, at the end of the run. */
export function placeAfter(run: RunRow, previous: AttemptRecord | undefined, content: Content) {
  return {
    runPk: run.pk,
    attempt: (previous?.attempt ?? 0) + 1,
    position: run.attemptCount + 1,
    stepNumber: previous?.stepNumber ?? run.stepCount + 1,
    title: oneLine(readCommitment(content.pre ?? null).instruction) || oneLine(content.stepId),
  };
}

/** Returns the run too, whose counts have changed. */
export async function insertAttempt(tx: Tx, run: RunRow, previous: AttemptRecord | undefined, content: Content) {
  const stepCount = run.stepCount + (previous ? 0 : 1);
  const place = placeAfter(run, previous, content);
  const attempt = only(
    await tx.db
      .insert(attempts)
      .values({ ...content, ...place })
      .returning(),
  );
  if (previous) await updateAttempt(tx, previous, { superseded: true });
  return { attempt, run: await updateRun(tx, run, { stepCount, attemptCount: place.position }) };
}
