import { and, eq } from "drizzle-orm";
import { channels, type ReviewRow } from "@/db/schema";
import { passesFilter } from "@/lib/contract/channels";
import { RISKS } from "@/lib/contract/reviews";
import type { Quorum } from "@/lib/contract/teams";
import { distinctPeople, isIn, teamsOf } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import type { Tx } from "@/lib/server/base/transaction";

export type Listening = typeof channels.$inferSelect;
type Subject = Parameters<typeof passesFilter>[1];

async function channelsTaking(tx: Tx, projectPk: number, subject: Subject): Promise<Listening[]> {
  // Locked, so that a channel which is being removed cannot fail the agent's write.
  const all = await tx.db
    .select()
    .from(channels)
    .where(and(eq(channels.projectPk, projectPk), eq(channels.disabled, false)))
    .for("key share");
  return all.filter(({ filter }) => passesFilter(filter, subject));
}

/** The channels for what concerns no one team. */
export async function projectChannels(tx: Tx, projectPk: number, subject: Subject): Promise<Listening[]> {
  return (await channelsTaking(tx, projectPk, subject)).filter(({ team }) => team === null);
}

/**
 * The channels of the teams for which a review waits. The project's own are added unless those reach enough people to
 * approve it, so that no review goes unheard. The project's escalation channels always get their reminder.
 */
export async function channelsForReview(
  tx: Tx,
  { projectPk, kind, riskRank }: Pick<ReviewRow, "projectPk" | "kind" | "riskRank">,
  awaited: Quorum[],
): Promise<Listening[]> {
  const all = await channelsTaking(tx, projectPk, { kind, risk: RISKS[riskRank] ?? "high" });
  const named = teamsOf(awaited);
  const ofTeams = all.filter(({ team }) => team !== null && named.includes(team));
  const { deciders } = ofTeams.length > 0 ? await loadRoster(tx.db, projectPk) : { deciders: [] };
  const isReached = ({ teams, approvals }: Quorum) => {
    const told = teams.filter((name) => ofTeams.some(({ team, escalation }) => team === name && !escalation));
    return told.length > 0 && distinctPeople(deciders.filter((person) => isIn(person, told))).length >= approvals;
  };
  const teamsSuffice = awaited.length > 0 && awaited.every(isReached);
  return [...ofTeams, ...all.filter(({ team, escalation }) => team === null && (escalation || !teamsSuffice))];
}
