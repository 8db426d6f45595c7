import type { CallRecord } from "@/db/schema";
import type { GrantTerms } from "@/lib/contract/grants";
import { invalidField } from "@/lib/contract/problem";
import type { Scope } from "@/lib/rules/calls/part";
import { boundedScope, isScopeOfTool } from "@/lib/rules/policy/bounded-scope";
import type { JsonObject } from "@/lib/text/json";

/** What a yes on these terms grants. The bounds come from the call, so a card that is older than bounds gets them too. */
export function scopesToGrant({ card, tool, args }: CallRecord, terms: GrantTerms, edits?: JsonObject): Scope[] {
  const offer = card?.offer ?? [];
  const isAboutArguments = edits || terms.when || terms.totals || terms.any;
  if (isAboutArguments && !offer.every((scope) => isScopeOfTool(scope, tool)))
    throw invalidField("grant", "Only a grant for a business tool can set bounds on arguments, or go with an edit.");
  return offer.map((scope) => {
    const granted = isScopeOfTool(scope, tool) ? boundedScope(tool, edits ?? args, terms) : scope;
    if (!granted)
      throw invalidField("grant", "These amounts and recipients are too many or too long for a grant. Allow it once.");
    return granted;
  });
}
