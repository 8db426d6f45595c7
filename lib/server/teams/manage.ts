import { and, eq, inArray, or } from "drizzle-orm";
import { channels, members, people, teams } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { Team, TeamInput } from "@/lib/contract/teams";
import type { Roster } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { lockPeople } from "@/lib/server/people/role-changes";
import { reviseApprovals } from "@/lib/server/reviews/revise-approvals";
import { sameJson } from "@/lib/text/json";

const MAX_TEAMS = 200;

function toTeam(team: Roster["teams"][number], { deciders }: Roster): Team {
  const approvers = deciders.filter(({ teams }) => teams.includes(team.name));
  return { ...team, approvers: approvers.map(({ id, name }) => ({ id, name })) };
}

export async function listTeams({ actor, db }: Ctx): Promise<Page<Team>> {
  requireRole(actor, "viewer");
  const roster = await loadRoster(db, actor.project.pk);
  return { items: roster.teams.map((team) => toTeam(team, roster)), next_cursor: null };
}

async function requireInProject({ db, actor }: ActorTx, ids: string[]): Promise<void> {
  const withRole = db.select({ id: members.personId }).from(members).where(eq(members.projectPk, actor.project.pk));
  const found = await db
    .select({ id: people.id })
    .from(people)
    .where(and(inArray(people.id, ids), or(eq(people.isAdmin, true), inArray(people.id, withRole))));
  const known = new Set(found.map(({ id }) => id));
  const stranger = ids.findIndex((id) => !known.has(id));
  if (stranger >= 0)
    throw invalidField(`members.${stranger}`, `Nobody with the id ${ids[stranger]} has a role in this project.`);
}

function requireRoomFor(name: string, others: Roster["teams"]): void {
  const alike = others.find((other) => other.name.toLowerCase() === name.toLowerCase());
  if (alike) throw new Problem("conflict", `There is a team “${alike.name}” already. Change that one instead.`);
  if (others.length >= MAX_TEAMS)
    throw new Problem("conflict", `The project already has ${MAX_TEAMS} teams, which is the limit. Remove one first.`);
}

/** Makes a team, or replaces its members and groups. */
export async function putTeam(ctx: Ctx, name: string, input: TeamInput): Promise<Team> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const team = { name, members: [...new Set(input.members)], groups: [...new Set(input.groups)] };
  const saved = await transact(ctx, async (tx) => {
    await lockPeople(tx);
    await requireInProject(tx, input.members);
    const all = (await loadRoster(tx.db, projectPk, [])).teams;
    const before = all.find((each) => each.name === name);
    if (!before) requireRoomFor(name, all);
    if (!sameJson(before, team)) {
      const set = { memberIds: team.members, groups: team.groups };
      await tx.db
        .insert(teams)
        .values({ projectPk, name, ...set })
        .onConflictDoUpdate({ target: [teams.projectPk, teams.name], set });
      tx.record({ type: before ? "team.changed" : "team.created", by: actor, projectPk, data: team });
    }
    return toTeam(team, await loadRoster(tx.db, projectPk));
  });
  await reviseApprovals(ctx, projectPk);
  return saved;
}

/** A rule that names the team stays, and nobody can approve for it until the team is made again. */
export async function removeTeam(ctx: Ctx, name: string): Promise<Team> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const removed = await transact(ctx, async (tx) => {
    await lockPeople(tx);
    const [row] = await tx.db
      .delete(teams)
      .where(and(eq(teams.projectPk, projectPk), eq(teams.name, name)))
      .returning();
    if (!row) throw new Problem("not_found", "This project has no team with that name.");
    // Without its team, the channel would either fall silent or start to get everyone's reviews.
    const [channel] = await tx.db
      .select({ name: channels.name })
      .from(channels)
      .where(and(eq(channels.projectPk, projectPk), eq(channels.team, name)));
    if (channel)
      throw new Problem("conflict", `The channel “${channel.name}” belongs to this team. Change or remove it first.`);
    tx.record({ type: "team.removed", by: actor, projectPk, data: { name } });
    return { name, members: row.memberIds, groups: row.groups, approvers: [] };
  });
  await reviseApprovals(ctx, projectPk);
  return removed;
}
