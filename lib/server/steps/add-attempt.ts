import { insert, update } from "@/db/changes";
import { type AttemptRecord, attempts, type RunRow } from "@/db/schema";
import { readCommitment } from "@/lib/contract/checkpoint";
import { touchRun } from "@/lib/server/runs/write-to-run";
import { oneLine } from "@/lib/text/plain";

type Content = Omit<typeof attempts.$inferInsert, "runPk" | "attempt" | "position" | "stepNumber" | "title">;

/** The attempt that follows `previous` at the end of the run, the changes that add it, and the run as it then is. */
export function addAttempt<Given extends Content>(run: RunRow, previous: AttemptRecord | undefined, content: Given) {
  const counts = { stepCount: run.stepCount + (previous ? 0 : 1), attemptCount: run.attemptCount + 1 };
  const attempt = {
    ...content,
    runPk: run.pk,
    attempt: (previous?.attempt ?? 0) + 1,
    position: counts.attemptCount,
    stepNumber: previous?.stepNumber ?? counts.stepCount,
    title: oneLine(readCommitment(content.pre ?? null).instruction) || oneLine(content.stepId),
  };
  const superseding = previous ? [update(attempts, previous, { superseded: true })] : [];
  return {
    attempt,
    changes: [insert(attempts, attempt), ...superseding, touchRun(run, counts)],
    run: { ...run, ...counts },
  };
}
