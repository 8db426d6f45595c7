import type { PolicyWarning, Rule, RuleWarning, StoredPolicy } from "@/lib/contract/policy";
import { distinctPeople, isIn, namesApprovers, type Roster } from "@/lib/rules/reviews/approvers";
import { approvalsRequired } from "@/lib/rules/reviews/votes";
import { allOf, anyOf } from "@/lib/wording/approvers";

type Policy = Pick<StoredPolicy, "rules" | "two_person" | "reviewers" | "bar_on_behalf_of">;

function flawOf(rule: Rule, policy: Policy, { teams, deciders }: Roster): Omit<RuleWarning, "rule"> | undefined {
  const { approvers = [], approvals = 1, risk = "medium" } = rule;
  const unknown = approvers.filter((team) => !teams.some(({ name }) => name === team));
  const empty = approvers.filter((team) => !deciders.some((person) => isIn(person, [team])));
  const able = distinctPeople(deciders.filter((person) => isIn(person, approvers))).length;
  const needed = Math.max(approvals, approvalsRequired(policy, { kind: "tool", risk }));
  const stuck = able < needed ? ", so these calls cannot be approved" : "";
  if (unknown.length > 0) return { field: "approvers", message: `There is no team ${anyOf(unknown)}${stuck}.` };
  if (empty.length > 0) return { field: "approvers", message: `No supervisor is in the team ${anyOf(empty)}${stuck}.` };
  const where = approvers.length > 0 ? allOf(approvers) : "this project";
  if (able === needed && policy.bar_on_behalf_of)
    return {
      field: "approvers",
      message: `It takes everyone in ${where} who can approve, so these calls cannot be approved in a run of their own.`,
    };
  if (!stuck) return undefined;
  return {
    field: "approvals",
    message: `It takes ${needed} people, and only ${able} in ${where} can approve${stuck}.`,
  };
}

/** For the settings that leave too few people to approve where no rule names a team. */
export function reviewerWarnings(policy: Policy, { deciders }: Roster, adminIds: Set<string>): PolicyWarning[] {
  const isForOwners = policy.reviewers === "owner";
  if (!isForOwners && !policy.bar_on_behalf_of) return [];
  const able = distinctPeople(deciders.filter(({ id }) => !isForOwners || adminIds.has(id))).length;
  // The worst case is a run of one of these people.
  const left = able - (policy.bar_on_behalf_of ? 1 : 0);
  const needed = Math.max(
    approvalsRequired(policy, { kind: "tool", risk: "high" }),
    ...policy.rules.map(({ approvers, approvals = 1 }) => (isForOwners && !approvers ? approvals : 1)),
  );
  if (left >= needed) return [];
  const role = isForOwners ? "admin" : "supervisor";
  const shortage = left > 0 ? `Fewer than the ${needed} people needed` : "Nobody";
  const message = `${shortage} would be left to approve a run that belongs to ${isForOwners ? "an" : "a"} ${role}. Add another ${role}.`;
  return [{ rule: null, field: isForOwners ? "reviewers" : "bar_on_behalf_of", message }];
}

/** One for each rule that names a team which is missing or empty, or asks for more people than there are. */
export function teamWarnings(policy: Policy, roster: Roster): RuleWarning[] {
  return policy.rules.flatMap((rule, index) => {
    const flaw = namesApprovers(rule) && flawOf(rule, policy, roster);
    return flaw ? [{ rule: index, ...flaw }] : [];
  });
}
