import type { RuleWarning, StoredPolicy } from "@/lib/contract/policy";
import { teamWarnings } from "@/lib/rules/policy/team-warnings";
import { warningsFor } from "@/lib/rules/policy/warnings";
import { namesApprovers } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import type { Ctx } from "@/lib/server/base/ctx";

/** For the rules that can never match, and those whose calls too few people can approve. */
export async function findWarnings(
  { db, actor }: Ctx,
  policy: Pick<StoredPolicy, "rules" | "two_person">,
): Promise<RuleWarning[]> {
  const ofTeams = policy.rules.some(namesApprovers) ? teamWarnings(policy, await loadRoster(db, actor.project.pk)) : [];
  return [...warningsFor(policy.rules), ...ofTeams].sort((one, other) => one.rule - other.rule);
}
