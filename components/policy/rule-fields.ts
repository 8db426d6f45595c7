// A rule as the texts of its form, and back. What was typed wrongly goes into the rule as it is, for the schema to explain.

import type { Condition, Limit, Operator, Scalar } from "@/lib/contract/conditions";
import type { Rule } from "@/lib/contract/policy";
import { isBound } from "@/lib/wording/conditions";
import { splitWindow, WINDOW_UNITS, type WindowUnit } from "@/lib/wording/limits";

export type ConditionFields = { arg: string; op: Operator; value: string };
export type LimitFields = { max: string; sum: string; per: string; count: string; unit: WindowUnit };

/** It keeps the fields of every effect, so that a look at another effect loses nothing. */
export type RuleFields = Omit<Rule, "when" | "limit"> & { when: ConditionFields[]; limit?: LimitFields };

const isDomainTest = (op: Operator) => op === "domain_in" || op === "domain_not_in";
const isPatternTest = (op: Operator) => op === "matches" || op === "not_matches";
export const isListTest = (op: Operator) => op === "in" || op === "not_in";

/** A number only where that changes no digit. Rules compare a decimal string just as exactly. */
function numberOrText(typed: string): number | string {
  const text = typed.trim();
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

function readScalar(typed: string): Scalar {
  const text = typed.trim();
  if (text === "true" || text === "false") return text === "true";
  try {
    return text.startsWith('"') ? JSON.parse(text) : numberOrText(text);
  } catch {
    return text;
  }
}

/** In quotes, if it would otherwise be read back as something else. */
const writeScalar = (value: Scalar) =>
  readScalar(String(value)) === value && /^.+$/.test(String(value)) ? String(value) : JSON.stringify(value);

function readValue({ op, value }: ConditionFields): Condition["value"] {
  if (isBound(op)) return numberOrText(value.replace(/^\s*"(.*)"\s*$/, "$1"));
  if (isPatternTest(op)) return value;
  if (isDomainTest(op)) return value.split(/[\s,]+/).filter(Boolean);
  return isListTest(op)
    ? value.split("\n").flatMap((line) => (line.trim() ? readScalar(line) : []))
    : readScalar(value);
}

function writeValue({ op, value }: Condition): string {
  const values: Scalar[] = [value].flat();
  return isBound(op) || isPatternTest(op) || isDomainTest(op) ? values.join(", ") : values.map(writeScalar).join("\n");
}

function writeLimit({ max, sum = "", per = "", window_seconds }: Limit): LimitFields {
  const { count, unit } = splitWindow(window_seconds);
  return { max: String(max), sum, per, count: count ? String(count) : "", unit };
}

const readLimit = ({ max, sum, per, count, unit }: LimitFields): Limit => ({
  max: numberOrText(max),
  sum: sum.trim() || undefined,
  per: per.trim() || undefined,
  window_seconds: Math.round(Number(count) * WINDOW_UNITS[unit]),
});

export const toFields = ({ when = [], limit, ...rule }: Rule): RuleFields => ({
  ...rule,
  when: when.map((condition) => ({ ...condition, value: writeValue(condition) })),
  limit: limit && writeLimit(limit),
});

export function toRule({ when, limit, approvers, approvals, risk, ...rule }: RuleFields): Rule {
  const conditions = when.map((fields) => ({ ...fields, value: readValue(fields) }) as Condition);
  return {
    ...rule,
    when: conditions.length > 0 ? conditions : undefined,
    ...(rule.effect === "allow" && { limit: limit && readLimit(limit) }),
    ...(rule.effect === "ask" && { approvers: approvers?.length ? approvers : undefined, approvals, risk }),
  };
}
