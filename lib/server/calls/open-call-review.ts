import type { CallRecord, ReviewRow, RunRow } from "@/db/schema";
import type { ProposalInput } from "@/lib/contract/calls";
import type { Action } from "@/lib/contract/reviews";
import { describeCard } from "@/lib/rules/recovery/describe";
import type { Proposal, Verdict } from "@/lib/rules/recovery/route";
import type { Recovery } from "@/lib/rules/recovery/state";
import type { ActorTx } from "@/lib/server/base/transaction";
import { openReview } from "@/lib/server/reviews/open-review";
import { isJsonObject } from "@/lib/text/json";
import { updateCall } from "./record";

type Routed = { call: CallRecord; input: ProposalInput; proposal: Proposal; verdict: Verdict };

export async function openCallReview(
  tx: ActorTx,
  run: RunRow,
  recovery: Recovery,
  { call, input, proposal, verdict }: Routed,
): Promise<ReviewRow> {
  const task = recovery.task(call.taskId);
  const refusal = recovery.state.refusals[call.fingerprint];
  const { offer, ...card } = describeCard(input, proposal, verdict, task, {
    summary: call.summary,
    refusedBefore: refusal !== undefined,
  });
  const { kind = "tool", toModel } = verdict;
  const editable = input.editable && kind !== "plan" && isJsonObject(input.args);
  const offered: (Action | false | undefined)[] = [
    "continue",
    offer.length > 0 && "continue_task",
    editable && "edit",
    "revise",
    "stop",
  ];

  if (!toModel) {
    recovery.count("human_prompts");
    if (task.active && task.prompts++ > 0) recovery.count("repeat_prompts");
  }
  await updateCall(tx, call, { card: { refusal, episodeStopped: task.stop !== undefined, offer } });
  return openReview(tx, tx.actor, run, {
    ...card,
    // The harness's wish is stored nowhere else, and lifting a pause must not release such a card.
    reasons: input.hold && verdict.reason === "run_paused" ? [...card.reasons, "harness_asks"] : card.reasons,
    kind,
    toModel,
    callPk: call.pk,
    actions: offered.filter((action) => typeof action === "string"),
    unansweredOutcome: task.stop ? "stop" : undefined,
    keywords: [input.tool, card.request.next_action, card.why, input.subject, card.request.failed_summary],
    timeoutSeconds: input.timeout_seconds ?? tx.actor.project.policy.deadlines[kind],
  });
}
