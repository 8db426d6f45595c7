import { and, eq, getTableColumns, inArray, ne, or, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { dbNow, members, people, teams } from "@/db/schema";
import type { Roster } from "@/lib/rules/reviews/approvers";

export const isAway = sql<boolean>`${people.away} and coalesce(${people.awayUntil} > ${dbNow}, true)`;

/** The ids of a project's admins, with those of the whole install. */
export async function loadAdminIds(db: Db, projectPk: number): Promise<Set<string>> {
  const own = db
    .select({ id: members.personId })
    .from(members)
    .where(and(eq(members.projectPk, projectPk), eq(members.role, "admin")));
  const admins = await db
    .select({ id: people.id })
    .from(people)
    .where(or(eq(people.isAdmin, true), inArray(people.id, own)));
  return new Set(admins.map(({ id }) => id));
}

/** A project's teams, and its supervisors and admins with the teams that each is in. `among` limits it to those people. */
export async function loadRoster(db: Db, projectPk: number, among?: string[]): Promise<Roster> {
  const supervisors = db
    .select({ id: members.personId })
    .from(members)
    .where(and(eq(members.projectPk, projectPk), ne(members.role, "viewer")));
  const [ofProject, deciders] = await Promise.all([
    db.select().from(teams).where(eq(teams.projectPk, projectPk)).orderBy(teams.name),
    db
      .select({ ...getTableColumns(people), away: isAway })
      .from(people)
      .where(and(among && inArray(people.id, among), or(eq(people.isAdmin, true), inArray(people.id, supervisors))))
      .orderBy(people.name),
  ]);
  return {
    teams: ofProject.map(({ name, memberIds, groups }) => ({ name, members: memberIds, groups })),
    deciders: deciders.map(({ id, name, email, groups, removedFrom, away }) => {
      const ownGroups = new Set(removedFrom.includes(projectPk) ? [] : groups);
      const own = ofProject.filter((team) => team.memberIds.includes(id) || team.groups.some((g) => ownGroups.has(g)));
      return { id, name, email, away, teams: own.map((team) => team.name) };
    }),
  };
}
