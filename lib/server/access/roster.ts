import { and, eq, inArray, ne, or } from "drizzle-orm";
import type { Db } from "@/db/database";
import { members, people, teams } from "@/db/schema";
import type { Roster } from "@/lib/rules/reviews/approvers";

/** A project's teams, and its supervisors and admins with the teams that each is in. `among` limits it to those people. */
export async function loadRoster(db: Db, projectPk: number, among?: string[]): Promise<Roster> {
  const supervisors = db
    .select({ id: members.personId })
    .from(members)
    .where(and(eq(members.projectPk, projectPk), ne(members.role, "viewer")));
  const [ofProject, deciders] = await Promise.all([
    db.select().from(teams).where(eq(teams.projectPk, projectPk)).orderBy(teams.name),
    db
      .select()
      .from(people)
      .where(and(among && inArray(people.id, among), or(eq(people.isAdmin, true), inArray(people.id, supervisors))))
      .orderBy(people.name),
  ]);
  return {
    teams: ofProject.map(({ name, memberIds, groups }) => ({ name, members: memberIds, groups })),
    deciders: deciders.map(({ id, name, email, groups, removedFrom }) => {
      const ownGroups = new Set(removedFrom.includes(projectPk) ? [] : groups);
      const own = ofProject.filter((team) => team.memberIds.includes(id) || team.groups.some((g) => ownGroups.has(g)));
      return { id, name, email, teams: own.map((team) => team.name) };
    }),
  };
}
