import type { Condition } from "@/lib/contract/conditions";
import type { Bounds } from "@/lib/contract/grants";
import { Rule, type RuleDraft } from "@/lib/contract/policy";
import { boundsFor } from "@/lib/grants/bounds";
import type { Call } from "@/lib/rules/calls/class-call";
import type { Assessment } from "@/lib/rules/recovery/assess";
import { ruleSentence } from "@/lib/wording/rule-sentence";

const MAX_DRAFTED = 5;

const isToolOnly = ({ classing: { command, parts } }: Assessment) =>
  command === undefined && !parts.some((part) => part.path || part.command);

const validRule = (rule: Rule) => Rule.safeParse(rule).data;

/** A grant also bounds a list's total, and refuses an amount or a bcc that is added later. Conditions do neither. */
const fitsConditions = ({ when, totals }: Bounds) =>
  when.length > 0 && totals.length === 0 && !when.some(({ value }) => String(value).includes("@"));

/** What a grant for the call would cover: as conditions where they can say it, since those can be edited. */
function allowing({ tool, args }: Call, assessment: Assessment): Rule[] {
  const bounds = isToolOnly(assessment) ? boundsFor(tool, args) : undefined;
  const conditional = bounds && fitsConditions(bounds) && validRule({ effect: "allow", tool, when: bounds.when });
  if (conditional) return [conditional];
  const { offer } = assessment.weigh([], []);
  return offer.length <= MAX_DRAFTED ? offer.map((scope) => ({ effect: "allow", scope })) : [];
}

/** Where a call has no amount and no recipient, nothing tells it from other calls of its tool. */
function isUnbounded({ tool, args }: Call, assessment: Assessment): boolean {
  const bounds = isToolOnly(assessment) ? boundsFor(tool, args) : undefined;
  return bounds?.when.length === 0 && bounds.totals.length === 0;
}

/** For a business tool it is about this call's amounts and larger ones. */
function asking({ tool, args }: Call, assessment: Assessment): Rule {
  const { command, parts } = assessment.classing;
  const [part] = [...assessment.weigh([], []).uncovered, ...parts];
  const ceilings = isToolOnly(assessment) ? (boundsFor(tool, args)?.when ?? []) : [];
  const when = ceilings.flatMap((each): Condition[] => (each.op === "lte" ? [{ ...each, op: "gte" }] : []));
  const named =
    command === undefined ? { tool, path: part?.path, when } : { command: part?.command?.spellings[0]?.join(" ") };
  return validRule({ effect: "ask", ...named }) ?? { effect: "ask", tool };
}

/** A first draft of rules for calls like this one. It allows them, unless that would have no effect. */
export function draftRules(call: Call, assessment: Assessment, policy: readonly Rule[]): RuleDraft {
  const named = (rule: Rule) => `Rule ${policy.indexOf(rule) + 1}, “${ruleSentence(rule)}”,`;
  const askBecause = (caution: string) => ({ rules: [asking(call, assessment)], caution });
  const consent = assessment.weigh([], policy);
  const holding = consent.denying ?? consent.asking;
  if (holding)
    return askBecause(`${named(holding)} beats any allow rule. To let this call pass, change it in Settings.`);

  const rules = allowing(call, assessment);
  if (assessment.weigh([], [...policy, ...rules]).uncovered.length > 0)
    return askBecause("Holdpoint could not draft a rule that allows all of this call, so this one asks.");
  if (rules.length === 0) return askBecause("This call needs no allow rule, so this one asks.");
  const [limited] = consent.limits;
  const cautions = [
    isUnbounded(call, assessment) && `This allows ${call.tool} whatever it is used on. Add a condition to narrow it.`,
    limited && `${named(limited.rule)} keeps its limit, whatever other rule allows the call.`,
  ];
  return { rules, caution: cautions.filter(Boolean).join(" ") || null };
}
