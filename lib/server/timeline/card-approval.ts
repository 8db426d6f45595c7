import type { ReviewRow, RunRow } from "@/db/schema";
import type { Approval, CardApproval } from "@/lib/contract/teams";
import { countVotes, distinctPeople, isIn, unmetQuorums } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import type { Ctx } from "@/lib/server/base/ctx";
import { isKeptForOwner, whoMayApprove } from "@/lib/server/reviews/who-may-approve";

const withoutRules = ({ approvalsRequired: approvals }: ReviewRow): Approval => ({
  restrictedTo: [],
  quorums: [{ teams: [], approvals, missing: approvals }],
  raisedByEdit: false,
});

/** Whom a waiting card waits for, by today's teams. An agent's key does not learn who is in them. */
export async function approvalOnCard({ db, actor }: Ctx, run: RunRow, review: ReviewRow): Promise<CardApproval | null> {
  const asked = { policy: actor.project.policy, run, review };
  const approval = review.approval ?? (isKeptForOwner(asked) ? withoutRules(review) : null);
  if (!approval || review.status !== "pending" || actor.type === "agent") return null;
  const roster = await loadRoster(db, run.projectPk);
  const approvers = await whoMayApprove(db, asked, roster);
  const voters = approvers.filter(({ id }) => review.votes.some(({ by }) => by.id === id));
  // Voters come first, so that a voter's twin is not offered as someone else.
  const others = distinctPeople([...voters, ...approvers]).filter((person) => !voters.includes(person));
  const awaited = unmetQuorums(countVotes(approval, voters));
  const you = others.find(({ id }) => id === actor.id);
  return {
    you_may_approve: approvers.some(({ id }) => id === actor.id),
    waits_for_you: you !== undefined && awaited.some(({ teams }) => isIn(you, teams)),
    raised_by_edit: approval.raisedByEdit,
    lapsed_voters: review.votes.filter(({ by }) => !voters.some(({ id }) => id === by.id)).map(({ by }) => by.name),
    waiting_for: awaited.map((quorum) => ({
      ...quorum,
      people: others.filter((person) => isIn(person, quorum.teams)).map(({ name }) => name),
      unknown_teams: quorum.teams.filter((team) => !roster.teams.some(({ name }) => name === team)),
    })),
  };
}
