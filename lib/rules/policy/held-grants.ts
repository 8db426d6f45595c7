import type { MissedGrant } from "@/lib/contract/calls";
import type { Part, Scope } from "@/lib/rules/calls/part";
import { boundedScope, type CallBounds, isScopeOfTool, withoutBounds } from "./bounded-scope";
import type { Subject } from "./match";

export type HeldGrant = { id: string; scopeKey: string; usedUp?: boolean };

const MAX_FINDINGS = 5;

export const grantFor = ({ scope }: Part, grants: readonly HeldGrant[], bounds: CallBounds): HeldGrant | undefined =>
  grants.find(({ scopeKey, usedUp }) => !usedUp && bounds.covers(scopeKey, scope));

/** The grant that came nearest to covering one of these parts, and what it lacked. */
export function nearestMiss(parts: Part[], grants: readonly HeldGrant[], bounds: CallBounds): MissedGrant | undefined {
  const misses = grants
    .filter(({ scopeKey }) => parts.some(({ scope }) => scope?.key === withoutBounds(scopeKey)))
    .map(({ id, scopeKey, usedUp = false }) => ({
      grant_id: id,
      used_up: usedUp,
      findings: bounds.excess(scopeKey).slice(0, MAX_FINDINGS),
    }));
  return misses.sort((a, b) => a.findings.length - b.findings.length)[0];
}

/** What a grant of these scopes covers by default. Empty if the tool's bounds cannot be stated. */
export function offerOf(scopes: Scope[], { tool, args }: Subject): Scope[] {
  const distinct = [...new Map(scopes.map((scope) => [scope.key, scope])).values()];
  const offer = distinct.map((scope) => (isScopeOfTool(scope, tool) ? boundedScope(tool, args) : scope));
  return offer.every((scope) => scope !== undefined) ? offer : [];
}
