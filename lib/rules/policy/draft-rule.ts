import { Condition } from "@/lib/contract/conditions";
import { Rule, type RuleDraft } from "@/lib/contract/policy";
import { argumentPaths } from "@/lib/rules/calls/argument-paths";
import type { Call } from "@/lib/rules/calls/class-call";
import type { Assessment } from "@/lib/rules/recovery/assess";
import { toDecimal } from "@/lib/text/decimal";
import { ruleSentence } from "@/lib/wording/rule-sentence";
import { domainsIn } from "./conditions/domains";

const AMOUNT = /(amount|total|price|cost|cents|quantity|qty)s?$|^amount/i;
const ADDRESS = /^(https?:\/\/|[^@]+@).{1,300}$/;
const MAX_VALUES = 200;
const MAX_DRAFTED = 5;

/** No larger amount than this call's, and no other domain. */
function boundsOf(args: unknown): Condition[] {
  const byPath = new Map<string, unknown[]>();
  let count = 0;
  for (const [path, value] of argumentPaths(args)) {
    if (++count > MAX_VALUES) break;
    byPath.set(path, [...(byPath.get(path) ?? []), value]);
  }
  const bounds = [...byPath].flatMap(([arg, values]): unknown[] => {
    const amounts = AMOUNT.test(arg) ? values.flatMap((value) => toDecimal(value) ?? []) : [];
    const [largest] = amounts.sort((a, b) => b.cmp(a));
    if (largest?.gte(0))
      return [{ arg, op: "lte", value: largest.eq(largest.toNumber()) ? largest.toNumber() : largest.toFixed() }];
    const domains = values.flatMap(
      (value) => (typeof value === "string" && ADDRESS.test(value) && domainsIn(value)) || [],
    );
    return [{ arg, op: "domain_in", value: [...new Set(domains)] }];
  });
  return bounds.flatMap((bound) => Condition.safeParse(bound).data ?? []).slice(0, MAX_DRAFTED);
}

/** What the call is, in the fields of a rule, however other rules treat it. */
function namingsOf({ tool, args }: Call, { classing, weigh }: Assessment): Omit<Rule, "effect">[] {
  const { command, parts } = classing;
  if (command === undefined && !parts.some((part) => part.path || part.command))
    return [{ tool, when: boundsOf(args) }];
  const { offer, uncovered } = weigh([], []);
  if (offer.length > 0 && offer.length <= MAX_DRAFTED) return offer.map((scope) => ({ scope }));
  const [part] = [...uncovered, ...parts];
  const named =
    command === undefined ? { tool, path: part?.path } : { command: part?.command?.spellings[0]?.join(" ") };
  return [Rule.safeParse({ effect: "ask", ...named }).success ? named : { tool }];
}

/** A first draft of rules for calls like this one. It allows them, unless no allow rule could. */
export function draftRules(call: Call, assessment: Assessment, policy: readonly Rule[]): RuleDraft {
  const drafted = (effect: Rule["effect"]) =>
    namingsOf(call, assessment).map(({ when = [], ...naming }): Rule => {
      // An ask rule is about this amount and larger ones.
      const conditions = when.map(
        (each): Condition => (effect === "ask" && each.op === "lte" ? { ...each, op: "gte" } : each),
      );
      return { effect, ...naming, ...(conditions.length > 0 && { when: conditions }) };
    });
  const { denying, asking, limits } = assessment.weigh([], policy);
  const named = (rule: Rule) => `Rule ${policy.indexOf(rule) + 1}, “${ruleSentence(rule)}”,`;
  const holding = denying ?? asking;
  if (holding)
    return {
      rules: drafted("ask"),
      caution: `${named(holding)} beats any allow rule. To let this call pass, change it in Settings.`,
    };

  const rules = drafted("allow");
  if (assessment.weigh([], [...policy, ...rules]).uncovered.length > 0)
    return {
      rules: drafted("ask"),
      caution: "Holdpoint could not draft a rule that allows all of this call, so this one asks.",
    };
  const [limited] = limits;
  return {
    rules,
    caution: limited ? `${named(limited.rule)} keeps its limit, whatever other rule allows the call.` : null,
  };
}
