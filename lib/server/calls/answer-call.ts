import { and, eq, inArray, isNull } from "drizzle-orm";
import { type CallRecord, calls, type RunRow, reviews } from "@/db/schema";
import { invalidField } from "@/lib/contract/problem";
import { applyAnswer } from "@/lib/rules/recovery/answer";
import { assess } from "@/lib/rules/recovery/assess";
import type { Resolution } from "@/lib/rules/reviews/kind";
import type { Identity } from "@/lib/server/base/actor";
import type { Locked } from "@/lib/server/base/review-hooks";
import type { Tx } from "@/lib/server/base/transaction";
import { makeGrants } from "@/lib/server/grants/store";
import { withRecovery } from "@/lib/server/recovery/store";
import { currentPolicy } from "@/lib/server/reviews/demands";
import type { JsonObject } from "@/lib/text/json";
import { classedColumns, contextOf, updateCall } from "./record";

/** What a decision means for the call that it is about, and for the run's episodes. */
export async function answerCall(
  tx: Tx,
  { run, review, call }: Locked & { call: CallRecord },
  { by, resolution }: { by: Identity; resolution: Resolution },
): Promise<void> {
  const answer = { ...resolution, allowed: resolution.outcome === "proceed" };
  await withRecovery(tx, { by, run, taskId: call.taskId }, async (recovery) => {
    const card = {
      episodeStopped: false,
      ...call.card,
      taskId: call.taskId,
      fingerprint: call.fingerprint,
      generation: call.generation,
    };
    // A yes to other arguments is no yes to the operation that was refused, and Holdpoint's own judges nothing.
    if (by.type !== "system")
      applyAnswer(recovery, answer.edits ? { ...card, refusal: undefined } : card, {
        reviewId: review.id,
        allowed: answer.allowed,
        byPerson: by.type === "person",
        asks: resolution.asks,
      });
    if (!answer.allowed) return;

    // It runs now, and so belongs to the episode that is under way now.
    await updateCall(tx, call, { generation: recovery.task(call.taskId).generation });
    const classed = await requireNotDenied(tx, run, call, answer.edits);
    if (answer.edits) await updateCall(tx, call, { editedArgs: answer.edits, ...classed });
    const { grant, edits } = answer;
    const made = grant ? await makeGrants(tx, { by, run, call, reviewId: review.id }, grant, edits) : 0;
    for (let count = 0; count < made; count++) recovery.count("grants_made");
  });
}

/** Classes a held call again, under today's rules. */
export async function reassess(tx: Tx, run: RunRow, call: CallRecord, args: unknown) {
  const policy = await currentPolicy(tx, run);
  const described = { ...call.context, tool: call.tool, args };
  const assessment = assess(described, contextOf(tx, run, call.context, policy.rules));
  const consent = assessment.weigh();
  return { assessment, consent, denying: consent.denying, classed: classedColumns(run, described, assessment) };
}

/** A deny rule wins over any approval, including one of an edit, or of a card that opened before the rule existed. */
export async function requireNotDenied(tx: Tx, run: RunRow, call: CallRecord, edits: JsonObject | undefined) {
  const { denying, classed } = await reassess(tx, run, call, edits ?? call.args);
  if (!denying) return classed;
  throw invalidField(
    edits ? "edits" : "action",
    `A rule of this project denies ${edits ? "the edited" : "this"} call. ${denying.note ?? ""}`.trim(),
  );
}

/** After a restart or the end of the run, a yes that was collected may already have been used. */
export async function spendApprovals(tx: Tx, run: RunRow): Promise<void> {
  const approved = tx.db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), eq(reviews.outcome, "proceed")));
  await tx.db
    .update(calls)
    .set({ route: "deny", reason: "approval_lapsed", message: null })
    .where(and(eq(calls.runPk, run.pk), isNull(calls.observedAt), inArray(calls.reviewId, approved)));
}
