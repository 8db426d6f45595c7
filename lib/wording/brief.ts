import type { CallRequest, LimitTotal } from "@/lib/contract/calls";
import { type GateRequest, stageLabel } from "@/lib/contract/gates";
import type { Action, Review, ReviewKind } from "@/lib/contract/reviews";
import { withThousands } from "@/lib/text/decimal";
import { IN_CODE } from "@/lib/text/invisible";
import { isJsonObject, stringifyExact } from "@/lib/text/json";
import { maskLine, maskTokens } from "@/lib/text/mask";
import { asText, oneLine } from "@/lib/text/plain";
import { REASON_TEXT } from "./labels";
import { describeReach } from "./limits";

export type BriefPart = { label: string; text: string; code?: true };

/** A waiting card as a chat message can hold it: the whole of it, or else none of it and the reason. */
export type Brief = {
  parts: BriefPart[];
  /** Absent unless `parts` are the whole action and all that speaks against it. */
  yes?: Action;
  withheld?: string;
  refusals: Action[];
  /** Such as "1 of 2 approvals: Ana". */
  votes?: string;
};

export type BriefFacts = {
  review: Review;
  /** What was observed of the step, and speaks against a yes. */
  worries: string[];
  instruction: string | null;
  hasPreview: boolean;
  /** Someone's vote is for an edit, a grant or a larger budget. */
  hasTerms: boolean;
};

// These keep a message well inside Slack's limits, and short enough to read on a phone.
const MAX_PART_BYTES = 2_800;
const MAX_BYTES = 6_000;
const MAX_LINES = 80;

const REFUSALS: readonly Action[] = ["revise", "reorient", "reject", "stop", "abort"];

export function refusalLabel(action: Action, kind: ReviewKind): string {
  if (action === "stop") return "Stop the run";
  if (action === "abort") return "Abort the pipeline";
  if (action === "reject") return "Reject";
  return kind === "tool" || kind === "recovery" ? "Try another way" : "Send back";
}

export const yesLabel = (kind: ReviewKind): string => (kind === "tool" ? "Allow once" : "Approve");

type Line = string | null | undefined | false;

function part(label: string, lines: Line[]): BriefPart[] {
  const text = lines.filter(Boolean).join("\n");
  return text ? [{ label, text }] : [];
}

const code = (label: string, text: string): BriefPart[] => [{ label, text: text || "(empty)", code: true }];

function argumentsOf(args: unknown, tool: string): BriefPart[] {
  const label = tool === "apply_patch" ? "Patch" : "Command";
  if (label === "Patch" && typeof args === "string") return code(label, args);
  const asJson = (value: unknown) => stringifyExact(value, { pretty: true });
  if (!isJsonObject(args) || typeof args.command !== "string" || !args.command) return code("Arguments", asJson(args));
  const { command, ...others } = args;
  const hasOthers = Object.keys(others).length > 0;
  return [...code(label, args.command), ...(hasOthers ? code("Other arguments", asJson(others)) : [])];
}

const describeTotal = (total: LimitTotal) =>
  `${withThousands(total.used)} of ${withThousands(total.max)} ${total.sum ? `total ${total.sum}` : "calls"} ${describeReach(total)}`;

function partsOfCall(request: CallRequest): BriefPart[] {
  const { next_tool, cwd, source_agent, missed_grant: missed, plan_before: before, plan_after: after } = request;
  return [
    ...part("Tool", [[next_tool, cwd && `in ${cwd}`, source_agent && `by ${source_agent}`].filter(Boolean).join(" ")]),
    ...argumentsOf(request.args, next_tool),
    ...(before === null ? [] : code("Earlier plan", asText(before))),
    ...(after === null ? [] : code("Plan", asText(after))),
    ...part(
      "Risks",
      [...request.risks, ...(request.findings ?? [])].map(({ sentence }) => sentence),
    ),
    ...part("The rule says", [request.rule_note]),
    ...part("Total so far", (request.limits ?? []).map(describeTotal)),
    ...part("Outside an earlier grant", [
      ...(missed?.findings ?? []).map(({ sentence }) => sentence),
      missed?.used_up && "Its uses have run out",
    ]),
    ...part("Agent's words", [request.subject, request.rationale, request.preview, request.diagnosis]),
  ];
}

const partsOfGate = (request: GateRequest): BriefPart[] => [
  ...part("Stage", [stageLabel(request)]),
  ...part("Warnings", request.warnings),
  ...part(
    "Agent reports",
    Object.entries(request.facts ?? {}).map(([name, value]) => `${name}: ${asText(value)}`),
  ),
  ...code("Artifact", request.stage_output),
];

/** The request's own parts, or why a message cannot stand in for its card. */
function partsOfRequest({ review, hasPreview, hasTerms }: BriefFacts): BriefPart[] | string {
  const { kind, risk, request, follows } = review;
  if (risk === "high") return "A high-risk card is approved only in Holdpoint.";
  if (kind === "question") return "Answer it in Holdpoint.";
  if (hasTerms) return "Someone has approved it with an edit or on terms, which its card shows.";
  if (follows || Number(request.attempt ?? 1) > 1) return "It was asked before, and its card shows what has changed.";
  if (kind === "gate") return partsOfGate(request as GateRequest);
  if (kind === "step" || !("next_tool" in request)) return "Its card shows the step's plan and evidence.";
  if (hasPreview) return "Its card shows what the call would change.";
  if (kind === "recovery" || request.failure) return "Its card shows what failed before it.";
  if (request.over_budget) return "A yes also extends the run's budget, which its card shows.";
  return partsOfCall(request as CallRequest);
}

/** As it travels: inside JSON, and with the three characters that Slack has escaped. */
const sentSize = (text: string) => new TextEncoder().encode(JSON.stringify(text).replace(/[&<>]/g, "&amp;")).length;

function objectionTo(parts: BriefPart[]): string | undefined {
  const texts = parts.map(({ text }) => text);
  const isTooLong =
    texts.some((text) => text.length > MAX_PART_BYTES || sentSize(text) > MAX_PART_BYTES) ||
    sentSize(texts.join("\n")) > MAX_BYTES ||
    texts.join("\n").split("\n").length > MAX_LINES;
  if (isTooLong) return "It is too long to show whole here.";
  if (texts.some((text) => maskTokens(text) !== text)) return "It seems to hold a secret, which is not sent here.";
  return texts.some((text) => IN_CODE.test(text)) ? "It holds invisible characters, which its card marks." : undefined;
}

export function briefOf(facts: BriefFacts): Brief {
  const { kind, actions, reasons, votes, approvals_required: required, model_note } = facts.review;
  const voters = votes.map(({ decided_by }) => decided_by.name).join(" and ");
  const always = {
    refusals: actions.filter((action) => REFUSALS.includes(action)),
    votes: required > 1 ? `${votes.length} of ${required} approvals${voters && `: ${voters}`}` : undefined,
  };
  const own = partsOfRequest(facts);
  if (typeof own === "string") return { ...always, parts: [], withheld: own };
  const parts = [
    ...part("Observed", facts.worries),
    ...part("Reasons", reasons.length > 1 ? reasons.map((reason) => REASON_TEXT[reason]) : []),
    ...own,
    ...part("Model's view", [model_note]),
    ...part("Asked", [facts.instruction && maskLine(oneLine(facts.instruction, 300))]),
  ];
  const yes = actions.find((action) => action === (kind === "gate" ? "approve" : "continue"));
  const withheld = yes ? objectionTo(parts) : "It takes no plain approval.";
  return withheld ? { ...always, parts: [], withheld } : { ...always, parts, yes };
}
