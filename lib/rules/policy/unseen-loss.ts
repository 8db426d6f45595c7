import { type Rule, ruleKey } from "@/lib/contract/policy";

const hasSafeguard = ({ when, limit, approvers, approvals, risk }: Rule) =>
  Boolean(when || limit || approvers || approvals || risk);

/** The position of a rule with a condition, a limit, approvers or a risk that `next` lacks. Its note may differ. */
export function firstLostSafeguard(current: readonly Rule[], next: readonly Rule[]): number | undefined {
  const keyOf = (rule: Rule) => ruleKey({ ...rule, note: undefined });
  const kept = new Set(next.map(keyOf));
  const position = current.findIndex((rule) => hasSafeguard(rule) && !kept.has(keyOf(rule)));
  return position < 0 ? undefined : position;
}
