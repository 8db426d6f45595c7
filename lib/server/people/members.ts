import { and, eq, isNotNull, or, type SQL, sql } from "drizzle-orm";
import { loginLinks, members, people, teams } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { Member } from "@/lib/contract/members";
import { Problem } from "@/lib/contract/problem";
import { hasRole, highestRole, type Role } from "@/lib/contract/projects";
import type { PersonRow } from "@/lib/server/access/addresses";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { reviseApprovals } from "@/lib/server/reviews/revise-approvals";
import { effectiveRoles, lockPeople, recordingRoleChanges } from "./role-changes";
import { signOutEverywhere } from "./sign-out";

/** An admin also sees people without a role here, to give them one. */
export async function listMembers(ctx: Ctx): Promise<Page<Member>> {
  const { actor, db } = ctx;
  requireRole(actor, "viewer");
  const [everyone, held] = await Promise.all([
    db.select().from(people).orderBy(people.name),
    db.select().from(members).where(eq(members.projectPk, actor.project.pk)),
  ]);
  const items = everyone.map((person): Member => {
    const own = held.filter(({ personId }) => personId === person.id);
    const role = person.isAdmin ? "admin" : (highestRole(own.map((row) => row.role)) ?? null);
    const source = person.isAdmin
      ? "install"
      : own.some((row) => row.source === "group" && row.role === role)
        ? "group"
        : role && "direct";
    return {
      id: person.id,
      name: person.name,
      email: person.email,
      role,
      source,
      sso: person.subject !== null,
      last_signed_in_at: person.lastSignedInAt?.toISOString() ?? null,
    };
  });
  return { items: items.filter(({ role }) => role || hasRole(actor.role, "admin")), next_cursor: null };
}

/** A project's own admins cannot leave it without one. An admin of the install always remains, and so may. */
export async function keepingAnAdmin<Result>(
  tx: Tx,
  actor: Extract<Actor, { type: "person" }>,
  change: () => Promise<Result>,
): Promise<Result> {
  // A change that has no effect yet records no event, which would otherwise have the actor checked at the commit.
  tx.actsFor(actor);
  // Locked, so that two admins cannot remove each other at once.
  await lockPeople(tx);
  const result = await change();
  if (
    !actor.isAdmin &&
    (await tx.db.$count(members, and(eq(members.projectPk, actor.project.pk), eq(members.role, "admin")))) === 0
  ) {
    throw new Problem("last_admin", "This would leave the project without an admin. Make someone else one first.");
  }
  return result;
}

export async function findPerson(db: Tx["db"], id: string) {
  const [person] = await db.select().from(people).where(eq(people.id, id));
  if (!person) throw new Problem("not_found", "Nobody has that id.");
  return person;
}

/** So that someone who is invited again does not get their old teams back unnoticed. */
async function leaveTeams(tx: Tx, { id }: PersonRow, where?: SQL): Promise<void> {
  await tx.db
    .update(teams)
    .set({ memberIds: sql`array_remove(${teams.memberIds}, ${id})` })
    .where(where);
}

/** For a leaver, who will never make the sign-in that would take their admin group away. */
async function removeFromInstall(tx: ActorTx, person: PersonRow): Promise<void> {
  await signOutEverywhere(tx, tx.actor, person);
  await tx.db.update(people).set({ isAdmin: false, groups: [] }).where(eq(people.id, person.id));
  await tx.db.delete(members).where(eq(members.personId, person.id));
  await leaveTeams(tx, person);
}

async function removeFromProject(tx: Tx, projectPk: number, person: PersonRow): Promise<void> {
  const held = await tx.db
    .delete(members)
    .where(and(eq(members.projectPk, projectPk), eq(members.personId, person.id)))
    .returning();
  await tx.db
    .update(people)
    .set({ removedFrom: [...new Set([...person.removedFrom, projectPk])] })
    .where(eq(people.id, person.id));
  await leaveTeams(tx, person, eq(teams.projectPk, projectPk));
  // Whoever made a link can use it.
  if (held.length > 0 || person.isAdmin) await tx.db.delete(loginLinks).where(eq(loginLinks.issuedBy, person.id));
}

/**
 * `null` takes every role away, also one from a group, though that returns with the person's next sign-in.
 * The reply has the role that the person now has, which is their group's if that is higher.
 */
export async function setRole(
  ctx: Ctx,
  personId: string,
  role: Role | null,
): Promise<{ id: string; role: Role | null }> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const changed = await transact(ctx, (tx) =>
    keepingAnAdmin(tx, actor, async () => {
      await recordingRoleChanges(tx, actor, { personId }, async () => {
        const person = await findPerson(tx.db, personId);
        if (person.isAdmin) {
          if (role || !actor.isAdmin || !person.subject)
            throw new Problem(
              "last_admin",
              "An admin of the whole install is an admin of every project. Only another can remove them, and nobody the first admin.",
            );
          await removeFromInstall(tx, person);
        }
        if (!role) return removeFromProject(tx, projectPk, person);
        await tx.db
          .insert(members)
          .values({ projectPk, personId, role })
          .onConflictDoUpdate({ target: [members.projectPk, members.personId, members.source], set: { role } });
      });
      const held = [...(await effectiveRoles(tx, { personId })).values()];
      return { id: personId, role: held.find((each) => each.projectPk === projectPk)?.role ?? null };
    }),
  );
  await reviseApprovals(ctx, projectPk);
  return changed;
}

/** For someone who has no role anywhere. */
export async function whomToAsk(ctx: Services, person: { id: string }) {
  const { db } = ctx;
  const admins = await db
    .selectDistinct({ name: people.name, email: people.email })
    .from(people)
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.role, "admin")))
    .where(or(eq(people.isAdmin, true), isNotNull(members.role)))
    .orderBy(people.email)
    .limit(5);
  return { admins, groupsLeftOut: (await findPerson(db, person.id)).groupsLeftOut };
}
