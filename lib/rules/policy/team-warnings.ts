import type { Rule, RuleWarning, StoredPolicy } from "@/lib/contract/policy";
import { distinctPeople, isIn, namesApprovers, type Roster } from "@/lib/rules/reviews/approvers";
import { approvalsRequired } from "@/lib/rules/reviews/votes";
import { allOf, anyOf } from "@/lib/wording/approvers";

type Policy = Pick<StoredPolicy, "rules" | "two_person">;

function flawOf(rule: Rule, policy: Policy, { teams, deciders }: Roster): Omit<RuleWarning, "rule"> | undefined {
  const { approvers = [], approvals = 1, risk = "medium" } = rule;
  const unknown = approvers.filter((team) => !teams.some(({ name }) => name === team));
  const empty = approvers.filter((team) => !deciders.some((person) => isIn(person, [team])));
  const able = distinctPeople(deciders.filter((person) => isIn(person, approvers))).length;
  const needed = Math.max(approvals, approvalsRequired(policy, { kind: "tool", risk }));
  const stuck = able < needed ? ", so these calls cannot be approved" : "";
  if (unknown.length > 0) return { field: "approvers", message: `There is no team ${anyOf(unknown)}${stuck}.` };
  if (empty.length > 0) return { field: "approvers", message: `No supervisor is in the team ${anyOf(empty)}${stuck}.` };
  if (!stuck) return undefined;
  const where = approvers.length > 0 ? allOf(approvers) : "this project";
  return {
    field: "approvals",
    message: `It takes ${needed} people, and only ${able} in ${where} can approve${stuck}.`,
  };
}

/** One for each rule that names a team which is missing or empty, or asks for more people than there are. */
export function teamWarnings(policy: Policy, roster: Roster): RuleWarning[] {
  return policy.rules.flatMap((rule, index) => {
    const flaw = namesApprovers(rule) && flawOf(rule, policy, roster);
    return flaw ? [{ rule: index, ...flaw }] : [];
  });
}
