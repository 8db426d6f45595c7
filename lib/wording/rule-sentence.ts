import type { Condition, Limit, Operator, Scalar } from "@/lib/contract/conditions";
import type { Rule } from "@/lib/contract/policy";
import { withThousands } from "@/lib/text/decimal";
import { isBound, MAX_NAMED_VALUES } from "./conditions";
import { describeWindow } from "./limits";

/** A piece of a sentence. What the rule's author chose is a `value`, which screens set in bold. */
export type Phrase = string | { value: string };

/** Each stands between an argument and a value, after "has" or "with": "has amount over 1,000". */
const TEST_TEXT: Record<Operator, string> = {
  eq: "equal to",
  ne: "other than",
  gt: "over",
  gte: "at least",
  lt: "under",
  lte: "at most",
  in: "among",
  not_in: "not among",
  matches: "matching",
  not_matches: "not matching",
  domain_in: "in the domain",
  domain_not_in: "outside the domain",
};

/** Without quotes, "mail has to outside the domain" misleads. */
const READS_AS_A_WORD = /^(to|from|at|by|for|in|on)$/;

const joined = (items: Phrase[][], joiner: string): Phrase[] =>
  items.flatMap((item, index) => (index === 0 ? item : [joiner, ...item]));

function conditionPhrases({ arg, op, value }: Condition, maxValues: number): Phrase[] {
  const values: Scalar[] = [value].flat();
  const empty = ["eq", "ne", "in", "not_in"].includes(op) ? '""' : "";
  const named = values
    .slice(0, maxValues)
    .map((each) => [{ value: isBound(op) ? withThousands(String(each)) : String(each) || empty }]);
  const more = values.length > named.length ? [` and ${values.length - named.length} more`] : [];
  return [
    { value: READS_AS_A_WORD.test(arg) ? `“${arg}”` : arg },
    ` ${TEST_TEXT[op]} `,
    ...joined(named, ", "),
    ...more,
  ];
}

function callPhrases({ tool, command, path, agent, scope }: Rule): Phrase[] {
  const named: Phrase[][] = [];
  if (scope) named.push(["“", { value: scope.words }, "”"]);
  if (command) named.push(["the command ", { value: command }]);
  if (tool) named.push([{ value: tool }]);
  return [
    ...(named.length > 0 ? joined(named, " in ") : ["any call"]),
    ...(path ? [" on the path ", { value: path }] : []),
    ...(agent ? [" by the agent ", { value: agent }] : []),
  ];
}

function limitPhrases({ max, sum, per, window_seconds }: Limit): Phrase[] {
  const most = { value: withThousands(String(max)) };
  return [
    ...(sum
      ? [", up to a total ", { value: sum }, " of ", most]
      : [", up to ", most, most.value === "1" ? " call" : " calls"]),
    " in ",
    { value: describeWindow(window_seconds) },
    ...(per ? [" for each ", { value: per }] : []),
  ];
}

function approverPhrases({ approvers = [], approvals = 1 }: Rule): Phrase[] {
  const teams = joined(
    approvers.map((value) => [{ value }]),
    " or ",
  );
  if (approvals === 1) return teams.length > 0 ? teams : ["a person"];
  return [{ value: `${approvals} people` }, ...(teams.length > 0 ? [" from ", ...teams] : [])];
}

/** A rule as a sentence without its note or a full stop: "Ask finance when refund has amount over 1,000". */
export function rulePhrases(rule: Rule, maxValues = MAX_NAMED_VALUES): Phrase[] {
  const { effect, when = [], limit, risk } = rule;
  const call = callPhrases(rule);
  const conditions = joined(
    when.map((condition) => conditionPhrases(condition, maxValues)),
    " and ",
  );
  if (effect === "ask") {
    return [
      "Ask ",
      ...approverPhrases(rule),
      ...(when.length > 0 ? [" when ", ...call, " has ", ...conditions] : [" before ", ...call]),
      ...(risk ? [", as ", { value: `${risk} risk` }] : []),
    ];
  }
  return [
    effect === "allow" ? "Allow " : "Deny ",
    ...call,
    ...(when.length > 0 ? [" with ", ...conditions] : []),
    ...(limit ? limitPhrases(limit) : []),
  ];
}

const plainly = (phrases: Phrase[]) =>
  phrases.map((phrase) => (typeof phrase === "string" ? phrase : phrase.value)).join("");

export const ruleSentence = (rule: Rule, maxValues?: number): string => plainly(rulePhrases(rule, maxValues));

/** Whom an ask rule asks: "2 people from finance". */
export const describeApprovers = (rule: Rule): string => plainly(approverPhrases(rule));
