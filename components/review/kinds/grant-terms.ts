import type { Draft } from "@/lib/client/draft";
import type { TermsDraft } from "@/lib/client/grant-terms";
import type { CallRequest } from "@/lib/contract/calls";
import type { GrantTerms } from "@/lib/contract/grants";
import type { Card } from "@/lib/contract/timeline";
import { boundsFor } from "@/lib/grants/bounds";
import { parseExact } from "@/lib/text/json";
import { plural } from "@/lib/text/plain";
import { describeBounds } from "@/lib/wording/grants";
import { editProblem } from "./call-editor";
import { requestOf } from "./kind";

/** The approval so far that asks for a grant, if there is one. */
export const voteForGrant = ({ review }: Card) =>
  review.votes.findLast(({ action, grant }) => action === "continue_task" || grant);

/** A second approver starts from the first one's terms, since only the same terms count together. */
export const termsOf = (draft: Draft, card: Card): TermsDraft => draft.terms ?? voteForGrant(card)?.grant ?? {};

/** The arguments from which a grant takes its bounds. */
export function approvedArguments(card: Card, typed?: string): unknown {
  const edits = typed !== undefined && !editProblem(typed) ? typed : card.edits_json;
  return edits ? parseExact(edits) : requestOf<CallRequest>(card).args;
}

/** What a grant on these terms covers. Nothing, if the arguments cannot be bounded. */
export function describeGrant(card: Card, args: unknown, terms: GrantTerms = {}): string | undefined {
  const { can_bound_grant, next_tool, task_grant_scope } = requestOf<CallRequest>(card);
  const bounds = can_bound_grant ? boundsFor(next_tool, args, terms) : undefined;
  const scope = can_bound_grant ? bounds && describeBounds(next_tool, bounds) : (task_grant_scope ?? "");
  return scope && terms.max_uses ? `${scope}, for ${plural(terms.max_uses, "more call")}` : scope;
}
