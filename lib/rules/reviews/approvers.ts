import type { Rule } from "@/lib/contract/policy";
import type { Approval, Quorum, Team } from "@/lib/contract/teams";

/** A supervisor or an admin. */
export type Decider = { id: string; name: string; email: string | null; teams: string[]; away: boolean };

export type Roster = { teams: Omit<Team, "approvers">[]; deciders: Decider[] };

/** The ask rules that a call meets as it was proposed, and those that an edit of it meets. */
export type RulesMet = { proposed: readonly Rule[]; edited: readonly Rule[] };

export const namesApprovers = ({ approvers, approvals = 1 }: Rule): boolean => approvers !== undefined || approvals > 1;

/** An empty list of teams stands for every supervisor. */
export const isIn = (person: Decider, teams: readonly string[]): boolean =>
  teams.length === 0 || teams.some((team) => person.teams.includes(team));

export const teamsOf = (quorums: readonly Pick<Quorum, "teams">[]): string[] => [
  ...new Set(quorums.flatMap(({ teams }) => teams)),
];

/** Whether whoever satisfies `one` has satisfied `other` too. */
const implies = (one: Quorum, other: Quorum) =>
  one.approvals >= other.approvals &&
  (other.teams.length === 0 || (one.teams.length > 0 && one.teams.every((team) => other.teams.includes(team))));

/**
 * What a review needs before anyone has voted, or null if no rule names approvers. `leastPeople` is what the policy asks
 * of any review like it. An edit only adds to what the proposed call needs, or editing would be a way round a team.
 */
export function approvalUnder({ proposed, edited }: RulesMet, leastPeople: number): Approval | null {
  const rules = [...proposed, ...edited].filter(namesApprovers);
  if (rules.length === 0) return null;
  const isRestricted = proposed.some(({ approvers }) => approvers);
  const restrictedTo = isRestricted ? [...new Set(rules.flatMap(({ approvers = [] }) => approvers))] : [];
  const quorumOf = ({ approvers = restrictedTo, approvals = 1 }: Partial<Rule>): Quorum => ({
    teams: [...new Set(approvers)],
    approvals,
    missing: approvals,
  });
  const ofProposed = [...proposed.filter(namesApprovers), { approvals: leastPeople }].map(quorumOf);
  const added = edited
    .filter(namesApprovers)
    .map(quorumOf)
    .filter((quorum) => !ofProposed.some((other) => implies(other, quorum)));
  let quorums: Quorum[] = [];
  for (const quorum of [...ofProposed, ...added]) {
    if (!quorums.some((kept) => implies(kept, quorum)))
      quorums = [...quorums.filter((kept) => !implies(quorum, kept)), quorum];
  }
  return { restrictedTo, quorums, raisedByEdit: added.length > 0 };
}

/** Someone who is in the teams of two rules counts for both. */
export function countVotes(approval: Approval, voters: readonly Decider[]): Approval {
  const quorums = approval.quorums.map((quorum) => ({
    ...quorum,
    missing: Math.max(0, quorum.approvals - voters.filter((voter) => isIn(voter, quorum.teams)).length),
  }));
  return { ...approval, quorums };
}

export const unmetQuorums = (approval: Approval | null): Quorum[] =>
  approval?.quorums.filter(({ missing }) => missing > 0) ?? [];

/** Accounts that share an e-mail address have one vote between them, so the first stands for them all. */
export function distinctPeople(people: readonly Decider[]): Decider[] {
  const byAddress = new Map<string, Decider>();
  for (const person of people) {
    const key = person.email?.toLowerCase() ?? person.id;
    if (!byAddress.has(key)) byAddress.set(key, person);
  }
  return [...byAddress.values()];
}
