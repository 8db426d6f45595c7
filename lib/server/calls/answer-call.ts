import { eq } from "drizzle-orm";
import { calls, projects, type ReviewRow, type RunRow } from "@/db/schema";
import { ROOT_TASK } from "@/lib/contract/calls";
import { invalidField } from "@/lib/contract/problem";
import { applyAnswer } from "@/lib/rules/recovery/answer";
import { assess } from "@/lib/rules/recovery/assess";
import type { CallAnswer } from "@/lib/rules/reviews/kind";
import type { Identity } from "@/lib/server/access/actor";
import { makeGrants } from "@/lib/server/grants/store";
import { only } from "@/lib/server/queries";
import { withRecovery } from "@/lib/server/recovery/store";
import type { Tx } from "@/lib/server/transaction";
import { classedColumns, contextOf, updateCall } from "./record";

/** What a decision means for the call that it is about, and for the run's episodes. */
export async function answerCall(
  tx: Tx,
  by: Identity,
  run: RunRow,
  review: ReviewRow,
  answer: CallAnswer,
): Promise<void> {
  await withRecovery(tx, by, run, async (recovery) => {
    // A step's held plan is about no call.
    if (!review.callPk) return answer.allowed ? undefined : recovery.rotate("revise", ROOT_TASK);

    const call = only(await tx.db.select().from(calls).where(eq(calls.pk, review.callPk)));
    const card = {
      episodeStopped: false,
      ...call.card,
      taskId: call.taskId,
      fingerprint: call.fingerprint,
      generation: call.generation,
    };
    // A yes to other arguments is no yes to the operation that was refused.
    applyAnswer(recovery, answer.edits ? { ...card, refusal: undefined } : card, {
      reviewId: review.id,
      allowed: answer.allowed,
      byPerson: by.type === "person",
    });
    if (!answer.allowed) return;

    // It runs now, and so belongs to the episode that is under way now.
    await updateCall(tx, call, { generation: recovery.task(call.taskId).generation });
    if (answer.edits) {
      const { policy } = only(await tx.db.select().from(projects).where(eq(projects.pk, run.projectPk)));
      const edited = { ...call.context, tool: call.tool, args: answer.edits };
      const assessment = assess(edited, contextOf(run, call.context.cwd, policy.rules));
      const { denying } = assessment.weigh();
      if (denying)
        throw invalidField("edits", `A rule of this project denies the edited call. ${denying.note ?? ""}`.trim());
      await updateCall(tx, call, { editedArgs: answer.edits, ...classedColumns(run, edited, assessment) });
    }
    const made = answer.grant ? await makeGrants(tx, by, run, call, review.id) : 0;
    for (let count = 0; count < made; count++) recovery.count("grants_made");
  });
}
