import type { CallCard } from "@/db/schema";
import { isPast, type RunBudget } from "@/lib/contract/budgets";
import type { ProposalInput } from "@/lib/contract/calls";
import type { Action } from "@/lib/contract/reviews";
import { describeCard } from "@/lib/rules/recovery/describe";
import type { Proposal, Verdict } from "@/lib/rules/recovery/route";
import type { Recovery } from "@/lib/rules/recovery/state";
import type { PlanCtx } from "@/lib/server/base/ctx";
import type { ReviewDraft } from "@/lib/server/reviews/open-review";
import { isJsonObject } from "@/lib/text/json";
import { describeOverBudget } from "@/lib/wording/budgets";

type Routed = { input: ProposalInput; proposal: Proposal; verdict: Verdict; summary: string; budgets: RunBudget[] };

/** Whatever opened a card, it says which budgets a yes to it extends. */
function withOverBudget(draft: ReviewDraft, past: RunBudget[]): ReviewDraft {
  if (past.length === 0) return draft;
  return {
    ...draft,
    reasons: [...new Set([...draft.reasons, "over_budget" as const])],
    why: draft.reasons[0] === "over_budget" ? describeOverBudget(past) : draft.why,
    request: { ...draft.request, over_budget: past },
  };
}

/** The review of a held call, and what the call must remember of it. It counts the asking in `recovery`. */
export function draftCallReview(
  { actor }: PlanCtx,
  recovery: Recovery,
  { input, proposal, verdict, summary, budgets }: Routed,
): { draft: ReviewDraft; card: CallCard } {
  const task = recovery.task(proposal.taskId);
  const refusal = recovery.refusals[proposal.fingerprint];
  const question = recovery.questions[proposal.fingerprint];
  const { offer, ...shown } = describeCard(input, proposal, verdict, task, {
    summary,
    refusedBefore: refusal !== undefined,
    askedBefore: question !== undefined,
  });
  const { kind = "tool", toModel } = verdict;
  const editable = input.editable && kind !== "plan" && isJsonObject(input.args);
  const offered: (Action | false | undefined)[] = [
    "continue",
    offer.length > 0 && "continue_task",
    editable && "edit",
    "revise",
    "stop",
    kind !== "plan" && "clarify",
  ];

  if (!toModel) {
    recovery.count("human_prompts");
    if (task.active && !question && task.prompts++ > 0) recovery.count("repeat_prompts");
  }
  const draft: ReviewDraft = {
    ...shown,
    // The harness's wish is stored nowhere else, and lifting a pause must not release such a card.
    reasons: proposal.hold && verdict.reason === "run_paused" ? [...shown.reasons, "harness_asks"] : shown.reasons,
    kind,
    toModel,
    actions: offered.filter((action) => typeof action === "string"),
    unansweredOutcome: task.stop ? "stop" : undefined,
    keywords: [
      input.tool,
      shown.request.next_action,
      shown.why,
      input.subject,
      shown.request.failed_summary,
      input.diagnosis,
      input.rationale,
      input.preview,
      input.args,
      input.plan_after,
    ],
    timeoutSeconds: input.timeout_seconds ?? actor.project.policy.deadlines[kind],
  };
  return {
    draft: withOverBudget(draft, budgets.filter(isPast)),
    card: { refusal, question, episodeStopped: task.stop !== undefined, offer },
  };
}
