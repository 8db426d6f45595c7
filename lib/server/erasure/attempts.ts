import { eq, isNotNull, type SQL } from "drizzle-orm";
import { attempts, type RunRow } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { Tx } from "@/lib/server/base/transaction";
import { erasedCommitment, erasedReport } from "@/lib/server/steps/phases";

/** `madeTheGoal` is true where the run took its goal from one of these prompts, as a hook's run and an imported one do. */
export async function eraseAttempts(
  tx: Tx,
  run: RunRow,
  where: SQL,
): Promise<{ digests: string[]; madeTheGoal: boolean }> {
  const { pk, stepId, position, title, digests } = attempts;
  const erased = await tx.db
    .select({ pk, stepId, position, title, digests, reported: isNotNull(attempts.post) })
    .from(attempts)
    .where(where);
  for (const attempt of erased) {
    await tx.db
      .update(attempts)
      .set({
        pre: erasedCommitment(attempt.stepId),
        post: attempt.reported ? erasedReport(attempt.stepId) : null,
        reportedReconcile: null,
        reportedSupervise: null,
        title: ERASED,
      })
      .where(eq(pk, attempt.pk));
  }
  const start = (text: string) => text.replace(/…$/, "").slice(0, 150);
  return {
    digests: erased.flatMap((attempt) => Object.values(attempt.digests)),
    madeTheGoal: erased.some(
      (attempt) => start(attempt.title) === start(run.title) || (run.importedFrom !== null && attempt.position === 1),
    ),
  };
}
