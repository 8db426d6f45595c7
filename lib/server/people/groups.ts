import { and, eq, isNotNull, type SQL } from "drizzle-orm";
import { groupRoles, members, people } from "@/db/schema";
import type { GroupRoles } from "@/lib/contract/members";
import { invalidField } from "@/lib/contract/problem";
import { highestRole } from "@/lib/contract/projects";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { keepingAnAdmin } from "./members";
import { type RoleScope, recordingRoleChanges } from "./role-changes";

/** Brings the roles that groups give in line with people's groups, as of their last sign-in. */
export async function applyGroups(tx: Tx, only: RoleScope): Promise<void> {
  const scoped = (ofPerson: (id: string) => SQL, ofProject: (pk: number) => SQL) =>
    "personId" in only ? ofPerson(only.personId) : ofProject(only.projectPk);
  const everyone = await tx.db
    .select()
    .from(people)
    .where(
      scoped(
        (id) => eq(people.id, id),
        () => isNotNull(people.subject),
      ),
    );
  const mappings = await tx.db
    .select()
    .from(groupRoles)
    .where("projectPk" in only ? eq(groupRoles.projectPk, only.projectPk) : undefined);
  const held = await tx.db
    .select()
    .from(members)
    .where(
      and(
        eq(members.source, "group"),
        scoped(
          (id) => eq(members.personId, id),
          (pk) => eq(members.projectPk, pk),
        ),
      ),
    );

  for (const person of everyone) {
    for (const projectPk of new Set([...mappings, ...held].map((row) => row.projectPk))) {
      const role = highestRole(
        mappings
          .filter((row) => row.projectPk === projectPk && person.groups.includes(row.group))
          .filter(() => !person.removedFrom.includes(projectPk))
          .map((row) => row.role),
      );
      if (role === held.find((row) => row.projectPk === projectPk && row.personId === person.id)?.role) continue;
      const key = { projectPk, personId: person.id, source: "group" } as const;
      await tx.db
        .delete(members)
        .where(and(eq(members.projectPk, projectPk), eq(members.personId, person.id), eq(members.source, "group")));
      if (role)
        await tx.db
          .insert(members)
          .values({ ...key, role })
          .onConflictDoNothing();
    }
  }
}

export async function getGroupRoles(ctx: Ctx): Promise<GroupRoles> {
  requireRole(ctx.actor, "admin");
  const { group, role, projectPk } = groupRoles;
  return {
    groups: await ctx.db
      .select({ group, role })
      .from(groupRoles)
      .where(eq(projectPk, ctx.actor.project.pk))
      .orderBy(group),
  };
}

export async function putGroupRoles(ctx: Ctx, input: GroupRoles): Promise<GroupRoles> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const groups = [...new Map(input.groups.map((row) => [row.group, row])).values()];
  const clash = input.groups.find(({ group, role }) =>
    groups.some((kept) => kept.group === group && kept.role !== role),
  );
  if (clash) throw invalidField("groups", `${clash.group} is listed twice, with different roles. Keep one.`);
  return transact(ctx, (tx) =>
    keepingAnAdmin(tx, actor, async () => {
      const before = await tx.db.delete(groupRoles).where(eq(groupRoles.projectPk, projectPk)).returning();
      const roleBefore = new Map(before.map(({ group, role }) => [group, role]));
      if (groups.length > 0) await tx.db.insert(groupRoles).values(groups.map((row) => ({ ...row, projectPk })));
      if (before.length !== groups.length || groups.some(({ group, role }) => roleBefore.get(group) !== role))
        tx.record({ type: "groups.changed", by: actor, projectPk, data: { groups } });
      await recordingRoleChanges(tx, actor, { projectPk }, () => applyGroups(tx, { projectPk }));
      return { groups };
    }),
  );
}
