import Big from "big.js";
import type { Finding, LimitTotal } from "@/lib/contract/calls";
import type { Limit } from "@/lib/contract/conditions";
import type { Rule } from "@/lib/contract/policy";
import { describeConditions, describeExcess } from "@/lib/wording/limits";
import type { LimitUse } from "./conditions/call-arguments";
import { identityOf } from "./conditions/compare";
import type { Consent } from "./consent";

/** A rule's limit as it bears on one call. */
export type CallLimit = { rule: Rule; limit: Limit } & LimitUse;

/**
 * Names what a rule counts. Its place in the policy, its note, its `max` and its window are left out, so that changing
 * them keeps the count. Rules that differ only in those share one count.
 */
export function countedBy({ tool, command, path, agent, scope, when = [], limit }: Rule): string {
  const conditions = when.map(({ arg, op, value }) => JSON.stringify([arg, op, [value].flat().map(identityOf).sort()]));
  const names = [tool?.toLowerCase(), command, path, agent?.toLowerCase(), scope?.key];
  return JSON.stringify([names, conditions.sort(), limit?.sum, limit?.per]);
}

/** Those whose totals `withTotals` needs. */
export const limitsToRead = ({ limits, unmetLimits, denying }: Consent): CallLimit[] =>
  denying ? [] : [...limits, ...unmetLimits];

export const isOverLimit = ({ totals }: Consent): boolean => totals.some(({ over }) => over);

/** Sets a call against its limits. `usedOf` gives what a limit's window holds without this call. */
export function withTotals(consent: Consent, usedOf: (limit: CallLimit) => string): Consent {
  const totals = limitsToRead(consent).map((each): LimitTotal => {
    const { max, sum = null, per = null, window_seconds } = each.limit;
    const used = new Big(usedOf(each));
    const matches = consent.limits.includes(each);
    return {
      max: new Big(max).toFixed(),
      sum,
      per,
      window_seconds,
      where: describeConditions(each.rule.when),
      used: used.toFixed(),
      adds: matches ? each.amount : null,
      over: matches && used.plus(each.amount).gt(max),
    };
  });
  if (totals.length === 0) return consent;
  const excesses = totals
    .filter(({ over }) => over)
    .map((total): Finding => ({ arg: total.sum ?? total.per ?? "", sentence: describeExcess(total) }));
  // The first findings explain the card, and a rule that asks comes before a limit.
  const findings = consent.asking ? [...consent.findings, ...excesses] : [...excesses, ...consent.findings];
  return { ...consent, totals, findings };
}
