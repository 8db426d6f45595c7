import { and, eq, isNotNull, or } from "drizzle-orm";
import { members, people, projects } from "@/db/schema";
import { highestRole, type Role } from "@/lib/contract/projects";
import type { Identity } from "@/lib/server/base/actor";
import { lockName } from "@/lib/server/base/lock-name";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { revokeKeysWithoutRole } from "./owned-keys";

/** One person in every project, or everyone in one project. */
export type RoleScope = { personId: string } | { projectPk: number };

type Held = { projectPk: number; personId: string; name: string; role: Role; source?: "install" | "group" };

/** Changes to people and roles are rare, so they all take turns. Each then sees the state that it really changes. */
export const lockPeople = (tx: Tx) => lockName(tx, "people");

/** The role that each person really has: the highest of their direct one, their groups' and the install's. */
export async function effectiveRoles(tx: Tx, scope: RoleScope): Promise<Map<string, Held>> {
  const rows = await tx.db
    .select({
      projectPk: projects.pk,
      personId: people.id,
      name: people.name,
      isAdmin: people.isAdmin,
      role: members.role,
      source: members.source,
    })
    .from(people)
    .crossJoin(projects)
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.projectPk, projects.pk)))
    .where(
      and(
        "personId" in scope ? eq(people.id, scope.personId) : eq(projects.pk, scope.projectPk),
        or(eq(people.isAdmin, true), isNotNull(members.role)),
      ),
    );
  const held = new Map<string, Held>();
  for (const { isAdmin, role: given, source, ...who } of rows) {
    const key = `${who.projectPk} ${who.personId}`;
    const [role, other] = [isAdmin || !given ? "admin" : given, held.get(key)?.role];
    if (other && highestRole([other, role]) === other) continue;
    held.set(key, { ...who, role, source: isAdmin ? "install" : source === "group" ? source : undefined });
  }
  return held;
}

const roleAmong = (held: Map<string, Held>) => (projectPk: number, personId: string) =>
  held.get(`${projectPk} ${personId}`)?.role;

/** Once a project's policy no longer lets viewers own keys. */
export async function revokeViewersKeys(tx: Tx, by: Identity, projectPk: number): Promise<void> {
  await lockPeople(tx);
  await revokeKeysWithoutRole(tx, by, { projectPk }, roleAmong(await effectiveRoles(tx, { projectPk })));
}

const rolesOf = async (tx: Tx, personId: string) => [...(await effectiveRoles(tx, { personId })).values()];

export const hasAnyRole = async (tx: Tx, personId: string) => (await rolesOf(tx, personId)).length > 0;

export const roleHere = async (tx: ActorTx, personId: string): Promise<Role | null> =>
  (await rolesOf(tx, personId)).find(({ projectPk }) => projectPk === tx.actor.project.pk)?.role ?? null;

export const isMember = async (tx: ActorTx, personId: string) => (await roleHere(tx, personId)) !== null;

/** Whether the first is an admin of every project that the second is in. */
export async function administersAllOf(tx: Tx, adminId: string, personId: string): Promise<boolean> {
  const administered = (await rolesOf(tx, adminId)).filter(({ role }) => role === "admin");
  return (await rolesOf(tx, personId)).every(({ projectPk }) =>
    administered.some((own) => own.projectPk === projectPk),
  );
}

/** Makes a change, and records for each person only what it did to the role that they really have. */
export async function recordingRoleChanges(
  tx: Tx,
  by: Identity,
  scope: RoleScope,
  change: () => Promise<unknown>,
): Promise<void> {
  await lockPeople(tx);
  const before = await effectiveRoles(tx, scope);
  await change();
  const after = await effectiveRoles(tx, scope);
  await revokeKeysWithoutRole(tx, by, scope, roleAmong(after));
  for (const [key, { projectPk, personId, name, source }] of new Map([...before, ...after])) {
    const [was, role] = [before.get(key)?.role, after.get(key)?.role];
    if (was === role) continue;
    tx.record({
      type: role ? "member.changed" : "member.removed",
      by,
      projectPk,
      affects: personId,
      data: { person_id: personId, name, role, previous_role: was, source: role && source },
    });
  }
}
