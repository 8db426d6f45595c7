import type { AttemptRecord, ReviewRow, RunRow } from "@/db/schema";
import { readCommitment, readReport, readReported } from "@/lib/contract/checkpoint";
import { excerpt } from "@/lib/contract/excerpt";
import { stepRisk } from "@/lib/rules/steps/reconcile";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { openReview, type ReviewDraft } from "@/lib/server/reviews/open-review";
import { REASON_TEXT } from "@/lib/wording/labels";
import { commitmentOf } from "./shape";

function preview(value: unknown): string {
  const { text, hidden } = excerpt(value, 2_000);
  return hidden ? `${text}… [${hidden} more characters in the step]` : text;
}

/** The request points at the attempt and previews it. The card draws the attempt itself. */
export async function openStepReview(
  tx: Tx,
  by: Identity,
  run: RunRow,
  attempt: AttemptRecord,
  ask: { kind: "step" | "plan" } & Pick<
    ReviewDraft,
    "reasons" | "timeoutSeconds" | "toModel" | "why" | "decidedAtOnce"
  >,
): Promise<ReviewRow> {
  const pre = readCommitment(commitmentOf(attempt).pre);
  const post = readReport(attempt.post);
  const ownQuestion = readReported(null, attempt.reportedSupervise).question;
  return openReview(tx, by, run, {
    ...ask,
    attemptPk: attempt.pk,
    title: attempt.title,
    risk: stepRisk(ask.reasons),
    keywords: [
      attempt.stepId,
      ...[pre.instruction, pre.interpretation, pre.approach, pre.predicted_output, ownQuestion, post.actual_output],
      ...[pre.assumptions, pre.scope_in, pre.scope_out, pre.tools_planned],
      ...[post.deviations, post.concerns, post.unexpected, post.tools_used],
    ],
    request: {
      step_id: attempt.stepId,
      attempt: attempt.attempt,
      digests: attempt.digests,
      triggers: attempt.triggers ?? [],
      question: preview(ownQuestion) || `${ask.reasons.map((reason) => REASON_TEXT[reason]).join(". ")}. May it go on?`,
      instruction: preview(pre.instruction),
      interpretation: preview(pre.interpretation),
      approach: preview(pre.approach),
      predicted_output: preview(pre.predicted_output),
      actual_output: attempt.post ? preview(post.actual_output) : null,
    },
  });
}
