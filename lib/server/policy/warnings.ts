import type { PolicyWarning, StoredPolicy } from "@/lib/contract/policy";
import { reviewerWarnings, teamWarnings } from "@/lib/rules/policy/team-warnings";
import { warningsFor } from "@/lib/rules/policy/warnings";
import { namesApprovers } from "@/lib/rules/reviews/approvers";
import { loadAdminIds, loadRoster } from "@/lib/server/access/roster";
import type { Ctx } from "@/lib/server/base/ctx";

/** For the rules that can never match, and the rules and settings under which too few people can approve. */
export async function findWarnings(
  { db, actor }: Ctx,
  policy: Pick<StoredPolicy, "rules" | "two_person" | "reviewers" | "bar_on_behalf_of">,
): Promise<PolicyWarning[]> {
  const unmatchable = warningsFor(policy.rules);
  if (!policy.rules.some(namesApprovers) && policy.reviewers !== "owner" && !policy.bar_on_behalf_of)
    return unmatchable;
  const [roster, adminIds] = await Promise.all([loadRoster(db, actor.project.pk), loadAdminIds(db, actor.project.pk)]);
  const ofRules = [...unmatchable, ...teamWarnings(policy, roster)].sort((one, other) => one.rule - other.rule);
  return [...reviewerWarnings(policy, roster, adminIds), ...ofRules];
}
