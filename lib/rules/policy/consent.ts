import type { Concern } from "@/lib/contract/calls";
import type { Rule, RuleEffect } from "@/lib/contract/policy";
import { oneLine } from "@/lib/contract/text";
import { type Classing, concernsOf } from "@/lib/rules/calls/class-call";
import type { Part, Scope } from "@/lib/rules/calls/part";
import { ruleMatches, type Subject } from "./match";

export type HeldGrant = { id: string; scopeKey: string };

/** How far rules and grants have already answered for a call. */
export type Consent = {
  denying?: Rule;
  asking?: Rule;
  /** The first allow rule that covers a part. */
  allowing?: Rule;
  concerns: Concern[];
  /** Parts that neither a rule nor a grant covers. */
  uncovered: Part[];
  grantIds: string[];
  /** What "Allow for this task" would grant. Empty unless it would cover everything that is asked. */
  offer: Scope[];
};

const neverCovered = ({ hazard }: Part) => hazard === "gate" || hazard === "unparsable";

export function weighConsent(
  classing: Classing,
  subject: Subject,
  rules: readonly Rule[],
  grants: readonly HeldGrant[],
): Consent {
  const first = (effect: RuleEffect, parts: (Part | undefined)[]) =>
    rules.find((rule) => rule.effect === effect && parts.some((part) => ruleMatches(rule, subject, part)));
  const asking = first("ask", [undefined, ...classing.parts]);

  const weighed = concernsOf(classing).map((part) => {
    if (neverCovered(part) || asking) return { part };
    const rule = first("allow", [part]);
    return { part, rule, grant: rule ? undefined : grants.find(({ scopeKey }) => scopeKey === part.scope?.key) };
  });
  const uncovered = weighed.filter(({ rule, grant }) => !rule && !grant).map(({ part }) => part);
  const scopes = uncovered.flatMap(({ scope }) => scope ?? []);
  return {
    denying: first("deny", [undefined, ...classing.parts]),
    asking,
    allowing: weighed.find(({ rule }) => rule)?.rule,
    concerns: weighed.map(({ part, rule, grant }) => ({
      hazard: part.hazard ?? null,
      sentence: oneLine(part.sentence, 400),
      span: part.span ?? null,
      covered_by: rule ? "rule" : grant ? "grant" : null,
    })),
    uncovered,
    grantIds: [...new Set(weighed.flatMap(({ grant }) => grant?.id ?? []))],
    offer:
      !asking && scopes.length === uncovered.length
        ? [...new Map(scopes.map((scope) => [scope.key, scope])).values()]
        : [],
  };
}
