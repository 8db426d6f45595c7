import type { Concern, Finding, LimitTotal, MissedGrant } from "@/lib/contract/calls";
import type { Rule } from "@/lib/contract/policy";
import type { Classing } from "@/lib/rules/calls/class-call";
import { needsConsent, type Part, type Scope } from "@/lib/rules/calls/part";
import { oneLine } from "@/lib/text/plain";
import { withoutBounds } from "./bounded-scope";
import { askingByDefault } from "./default-ask";
import { grantFor, type HeldGrant, nearestMiss, offerOf } from "./held-grants";
import type { CallLimit } from "./limits";
import { Matcher, type Subject } from "./match";
import { rulesConcerning } from "./rule-index";

/** How far rules and grants have already answered for a call. */
export type Consent = {
  denying?: Rule;
  /** The first of `askingRules`. */
  asking?: Rule;
  askingRules: Rule[];
  /** The arguments that met the deny or ask rules, or else those that kept an allow rule from matching. */
  findings: Finding[];
  /** Every allow rule with a limit that matches, with what this call would add to it. */
  limits: CallLimit[];
  /** For a call that asks: limits on its tool whose conditions it does not meet. Its card shows their totals too. */
  unmetLimits: CallLimit[];
  /** Empty until `withTotals` has set the call against its limits. */
  totals: LimitTotal[];
  /** Conditional allow rules name this tool, so a call of it that none of them allows asks. */
  asksByDefault: boolean;
  /** The first allow rule that covers a part. */
  allowing?: Rule;
  concerns: Concern[];
  /** Parts that neither a rule nor a grant covers. */
  uncovered: Part[];
  grantIds: string[];
  missedGrant?: MissedGrant;
  /** What "Allow for this task" would grant. Empty unless it would cover everything that is asked. */
  offer: Scope[];
};

/** No rule or grant answers for Holdpoint itself, for what cannot be read, or for what the caller marked as high risk. */
const neverCovered = ({ hazard }: Part) => hazard === "gate" || hazard === "unparsable" || hazard === "flagged";

/** For each part that has one, the first allow rule that covers it. */
function allowingRules(matcher: Matcher, rules: readonly Rule[], parts: Part[]): Map<Part, Rule> {
  const allowing = new Map<Part, Rule>();
  let open = parts;
  for (const rule of rules) {
    const covered = rule.effect === "allow" ? matcher.matching(rule, open) : [];
    for (const part of covered) allowing.set(part, rule);
    if (covered.length > 0) open = open.filter((part) => !allowing.has(part));
  }
  return allowing;
}

type Weighed = { part: Part; rule?: Rule; grant?: HeldGrant };

const isOpen = ({ rule, grant }: Weighed) => !rule && !grant;

/** A loop's body is read several times. Where rounds read alike, one that nothing covers stands for them all. */
function eachOnce(all: Weighed[]): Weighed[] {
  const byWords = new Map<string, Weighed>();
  for (const weighed of all) {
    const { span, sentence, scope } = weighed.part;
    const key = `${span}:${sentence}:${scope?.key}`;
    if (!byWords.has(key) || isOpen(weighed)) byWords.set(key, weighed);
  }
  return [...byWords.values()];
}

const MAX_FINDINGS = 10;

function findingsOf(matcher: Matcher, rules: Rule[]): Finding[] {
  const all = rules.flatMap((rule) => matcher.fit(rule).findings);
  return [...new Map(all.map((finding) => [finding.sentence, finding])).values()].slice(0, MAX_FINDINGS);
}

const MAX_UNMET_LIMITS = 3;

function unmetLimitsOf(matcher: Matcher, unmet: Rule[]): CallLimit[] {
  const limits = unmet.flatMap((rule) => {
    const use = rule.limit && !matcher.fit(rule).matches && matcher.emptyUse(rule.limit);
    return rule.limit && use ? [{ rule, limit: rule.limit, ...use }] : [];
  });
  return limits.slice(0, MAX_UNMET_LIMITS);
}

export function weighConsent(
  classing: Classing,
  subject: Subject,
  policy: readonly Rule[],
  grants: readonly HeldGrant[],
): Consent {
  const rules = rulesConcerning(policy, subject.tool, classing.parts);
  const matcher = new Matcher(subject, classing.parts);
  const denying = rules.find((rule) => rule.effect === "deny" && matcher.applies(rule));
  const askingRules = rules.filter((rule) => rule.effect === "ask" && matcher.applies(rule));
  const [asking] = askingRules;
  const byDefault = askingByDefault(classing, subject, rules);
  const concerns = (byDefault ?? classing.parts).filter(needsConsent);
  const coverable = (part: Part) => !asking && !neverCovered(part);
  const allowing = allowingRules(matcher, rules, concerns.filter(coverable));

  const all = concerns.map((part): Weighed => {
    if (!coverable(part)) return { part };
    const rule = allowing.get(part);
    return { part, rule, grant: rule ? undefined : grantFor(part, grants, matcher.bounds) };
  });
  const weighed = eachOnce(all);
  const uncovered = weighed.filter(isOpen).map(({ part }) => part);
  const scopes = uncovered.flatMap(({ scope }) => scope ?? []);
  const unmet = rules.filter((rule) => uncovered.length > 0 && rule.effect === "allow" && matcher.names(rule));
  return {
    denying,
    asking,
    askingRules,
    findings: findingsOf(matcher, denying ? [denying] : asking ? askingRules : unmet),
    limits: rules.flatMap((rule) => {
      const use = rule.limit && matcher.applies(rule) && matcher.fit(rule).use;
      return rule.limit && use ? [{ rule, limit: rule.limit, ...use }] : [];
    }),
    unmetLimits: unmetLimitsOf(matcher, unmet),
    totals: [],
    asksByDefault: byDefault !== undefined,
    allowing: weighed.find(({ rule }) => rule)?.rule,
    concerns: weighed.map(({ part, rule, grant }) => ({
      hazard: part.hazard ?? null,
      sentence: oneLine(part.sentence, 400),
      span: part.span ?? null,
      covered_by: rule ? "rule" : grant ? "grant" : null,
    })),
    uncovered,
    grantIds: [...new Set(all.flatMap(({ grant }) => grant?.id ?? []))],
    missedGrant: nearestMiss(uncovered.filter(coverable), grants, matcher.bounds),
    offer: !asking && scopes.length === uncovered.length ? offerOf(scopes, subject) : [],
  };
}

/** Whether a deny or ask rule applies to the part of a call that has this scope, and so beats any rule that allows it. */
export function overruling({ parts }: Classing, subject: Subject, rules: readonly Rule[], scopeKey: string) {
  const scoped = new Set(parts.filter(({ scope }) => scope?.key === withoutBounds(scopeKey)));
  const commands = new Set([...scoped].map(({ command }) => command));
  const own = parts.filter((part) => scoped.has(part) || (commands.has(part.command) && !part.redirect));
  const matcher = new Matcher(subject, parts);
  return (["deny", "ask"] as const).find((effect) =>
    rules.some((rule) => rule.effect === effect && matcher.matching(rule, own).length > 0),
  );
}
