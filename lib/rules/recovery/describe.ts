import type { CallRequest, Concern, Finding, ProposalInput } from "@/lib/contract/calls";
import type { Rule } from "@/lib/contract/policy";
import type { Reason, Risk } from "@/lib/contract/reviews";
import { REASONS, RISKS } from "@/lib/contract/reviews";
import { isScopeOfTool } from "@/lib/rules/policy/bounded-scope";
import type { Consent } from "@/lib/rules/policy/consent";
import { isOverLimit } from "@/lib/rules/policy/limits";
import { isJsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { headlineOf } from "@/lib/wording/headline";
import { REASON_TEXT, ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { ruleSentence } from "@/lib/wording/rule-sentence";
import { type Proposal, reasonOfUncovered, type Verdict } from "./route";
import { LIMITS, type TaskState } from "./state";

// The words for a routed call: for the agent, and for the card.

const withRuleNote = (text: string, note: string | undefined) => (note ? `${text} ${note}` : text);

const because = (findings: Finding[] = []) =>
  findings.length > 0 ? `: ${findings.map(({ sentence }) => sentence).join("; ")}` : "";

export function messageFor({ route, reason }: Pick<Verdict, "route" | "reason">, consent?: Consent): string {
  if (route === "allow") return "Go ahead.";
  if (route === "review") return "This call needs a decision. Wait for its review before you run it.";
  if (route === "stop")
    return `${ROUTE_REASON_TEXT[reason]}. Call no more tools; summarise what you did and what is left.`;
  if (reason === "rule")
    return withRuleNote(
      `A rule of this project forbids this call${because(consent?.findings)}. Do not try to reach the same end another way.`,
      consent?.denying?.note,
    );
  if (reason === "operation_failures")
    return `This exact call has failed ${LIMITS.operation_failures} times and will not be run again. Change the cause first, or take another way.`;
  return `${ROUTE_REASON_TEXT[reason]}. If it should run, propose it under a new call_id.`;
}

function failureLimitsOf(task: TaskState): CallRequest["budgets"] {
  const used = {
    operation_failures: task.failure?.repeat_count ?? 0,
    episode_failures: task.failures,
    check_loop: task.failedChecks,
    review_rejects: task.rejects,
    stopped_op_retries: task.stoppedProposals,
  };
  return Object.entries(used).flatMap(([name, count]) =>
    count > 0 ? [{ name, used: count, limit: LIMITS[name as keyof typeof used] }] : [],
  );
}

function changeKind(call: Proposal, task: TaskState): CallRequest["change_kind"] {
  if (call.classing.class === "risky") return "risk";
  if (call.expanded_scope) return "scope";
  if (call.strategy_changed || call.plan_after !== undefined) return "strategy";
  return task.failure?.fingerprint === call.fingerprint ? "same_strategy" : "uncertain";
}

/** A card that a rule asks for is of at least medium risk. The rule can raise that, and never lower it. */
export function riskUnderRules(own: Risk, askingRules: readonly Rule[]): Risk {
  const risks = [own, ...askingRules.flatMap(({ risk }): Risk[] => ["medium", risk ?? "low"])];
  return RISKS.find((risk) => risks.includes(risk)) ?? own;
}

/** `hasHistory` is for a call that follows a failure or a refusal. */
export function riskOfCard(consent: Consent, { hasHistory = false } = {}): Risk {
  const isRisky = consent.uncovered.some((part) => part.class === "risky");
  const needsThought = hasHistory || consent.uncovered.length > 0 || isOverLimit(consent);
  return riskUnderRules(isRisky ? "high" : needsThought ? "medium" : "low", consent.askingRules);
}

/** For example "A rule of this project asks about it: amount 4,800 is over 1,000". */
export function reasonInArguments({ reason }: Verdict, { findings }: Consent): string | undefined {
  if (findings.length === 0) return undefined;
  if (reason === "over_limit") return oneLine(REASON_TEXT[reason] + because(findings.slice(0, 1)), 400);
  if (reason !== "rule" && reason !== "no_rule_allows") return undefined;
  return oneLine(REASON_TEXT[reason] + because(findings.slice(0, 2)), 400);
}

const isReason = (reason: string): reason is Reason => (REASONS as readonly string[]).includes(reason);
const isOpen = (concern: Concern) => concern.covered_by === null;

const leadOf = ({ concerns }: Consent) => concerns.find((each) => isOpen(each) && each.hazard) ?? concerns.find(isOpen);

/** Why a call that was let through would not have been, where that is more than its reason says. */
export function whyItWouldStop({ reason }: Verdict, consent: Consent): string | undefined {
  const rule = reason === "rule" ? (consent.denying ?? consent.asking) : undefined;
  if (rule) return oneLine(ruleSentence(rule), 400);
  return reason === reasonOfUncovered(consent) ? leadOf(consent)?.sentence : undefined;
}

/** Under `asksByDefault` the first says that no rule allows the call, which is no news if one asks, and false if one allows. */
function concernsToShow({ concerns, asksByDefault, asking }: Consent): Concern[] {
  return asksByDefault && (asking || concerns[0]?.covered_by === "rule") ? concerns.slice(1) : concerns;
}

/** Whatever opened a card, it shows the exact call and every reason that there is to think twice. */
export function describeCard(
  input: ProposalInput,
  call: Proposal,
  verdict: Verdict,
  task: TaskState,
  more: { summary: string; refusedBefore: boolean; askedBefore?: boolean },
) {
  const { consent, classing } = call;
  const failure = task.active || task.stop ? task.failure : undefined;
  const isRisky = consent.uncovered.some((part) => part.class === "risky");
  const also = [
    more.refusedBefore && "refused_before",
    task.stop,
    consent.asking && "rule",
    isOverLimit(consent) && "over_limit",
    // Where a rule asks, it is no news that none allows.
    !(consent.asking && consent.asksByDefault && !isRisky) && reasonOfUncovered(consent),
    more.askedBefore && "asked_before",
  ];
  const reasons = [...new Set([verdict.reason, ...also])]
    .filter((reason) => typeof reason === "string")
    .filter(isReason);
  const forRisk = verdict.reason === reasonOfUncovered(consent);
  const offer = forRisk ? consent.offer : [];

  const request: CallRequest = {
    call_id: input.call_id,
    task_id: call.taskId,
    task_scope_id: input.task_scope_id ?? null,
    cwd: input.cwd ?? null,
    next_tool: input.tool,
    next_action: classing.command ?? `${input.tool} ${more.summary}`.trim(),
    args: input.args,
    source_agent: input.source_agent ?? null,
    subject: input.subject ?? null,
    preview: input.preview ?? null,
    rationale: input.rationale ?? null,
    risks: concernsToShow(consent),
    rule_note: consent.asking?.note ?? null,
    annotations: input.proxy?.annotations,
    findings: consent.findings.length > 0 ? consent.findings : undefined,
    limits: consent.totals.length > 0 ? consent.totals : undefined,
    failed_tool: failure?.tool ?? null,
    failed_summary: failure?.err_summary ?? null,
    failure: failure
      ? {
          call_id: task.failedCallId ?? null,
          action: failure.args_summary ?? "",
          output: failure.output_excerpt ?? "",
          repeat_count: failure.repeat_count ?? 1,
          notes: failure.diagnosis_notes,
        }
      : null,
    budgets: failure ? failureLimitsOf(task) : [],
    diagnosis: input.diagnosis ?? null,
    change_kind: changeKind(call, task),
    change_rationale: input.rationale ?? null,
    review_rationale: withRuleNote(
      `${reasons.map((reason) => ROUTE_REASON_TEXT[reason as Verdict["reason"]]).join(". ")}.`,
      consent.asking?.note,
    ),
    plan_before: input.plan_before ?? null,
    plan_after: input.plan_after ?? null,
    can_grant_task: offer.length > 0,
    can_grant_run: offer.length > 0 && !isRisky,
    can_bound_grant: (offer.length > 0 && offer.every((scope) => isScopeOfTool(scope, input.tool))) || undefined,
    missed_grant: forRisk ? consent.missedGrant : undefined,
    task_grant_scope: offer.map(({ words }) => words).join("; ") || null,
  };
  const risk = riskOfCard(consent, { hasHistory: Boolean(failure) || more.refusedBefore });
  const isFirstPlan = verdict.reason === "plan_change" && input.plan_before === undefined;
  const isPlan = verdict.kind === "plan" && classing.class === "read";
  const title = isPlan ? oneLine(input.plan_after).replace(/#+ |\*\*|`/g, "") : titleOfCall(request);
  return {
    request,
    reasons,
    risk,
    offer,
    title: title || input.tool,
    why:
      reasonInArguments(verdict, consent) ??
      (forRisk ? leadOf(consent)?.sentence : isFirstPlan ? REASON_TEXT.plan_held : undefined),
  };
}

/** A call with no telling argument, such as a command or a path, is summarised as JSON, which is hard to read in a list. */
function titleOfCall({ next_tool: tool, next_action: action, args }: CallRequest): string {
  return isJsonObject(args) && action.startsWith(`${tool} {`) ? headlineOf(tool, args) : oneLine(action);
}
