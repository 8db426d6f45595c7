import { and, eq, isNotNull, or, type SQL, sql } from "drizzle-orm";
import { loginLinks, members, people, teams } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { Member } from "@/lib/contract/members";
import { Problem } from "@/lib/contract/problem";
import { hasRole, highestRole, type Role } from "@/lib/contract/projects";
import { type PersonRow, peopleAt } from "@/lib/server/access/addresses";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { reviseApprovals } from "@/lib/server/reviews/revise-approvals";
import { hasAnyRole, lockPeople, recordingRoleChanges, roleHere } from "./role-changes";
import { revokeSecrets, signOutEverywhere } from "./sign-out";

/** A project's admin also sees whom it has removed. Only an admin of the install sees everyone else. */
export async function listMembers(ctx: Ctx): Promise<Page<Member>> {
  const { actor, db } = ctx;
  requireRole(actor, "viewer");
  const [everyone, held] = await Promise.all([
    db.select().from(people).orderBy(people.name),
    db.select().from(members).where(eq(members.projectPk, actor.project.pk)),
  ]);
  const wasRemoved = ({ removedFrom }: PersonRow) => removedFrom.includes(actor.project.pk);
  const isShown = (person: PersonRow) =>
    actor.isAdmin ||
    person.isAdmin ||
    held.some(({ personId }) => personId === person.id) ||
    (hasRole(actor.role, "admin") && wasRemoved(person));
  const items = everyone.filter(isShown).map((person): Member => {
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
      groups_ignored: person.subject !== null && (person.removedFromInstall || wasRemoved(person)),
      last_signed_in_at: (role || actor.isAdmin ? person.lastSignedInAt?.toISOString() : null) ?? null,
    };
  });
  return { items, next_cursor: null };
}

/** A project's admins cannot remove its last admin. An admin of the install may, since they can still manage the project. */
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

/** An admin cannot browse the people of other projects, and so may name one by address. */
async function idOf(db: Tx["db"], idOrAddress: string): Promise<string> {
  if (!idOrAddress.includes("@")) return idOrAddress;
  const [person, twin] = await peopleAt(db, idOrAddress);
  if (!person)
    throw new Problem("not_found", "Nobody has that address. Invite them, or have them sign in by SSO first.");
  if (twin) throw new Problem("conflict", "Several accounts have that address. Use the id of the one that you mean.");
  return person.id;
}

/** So that someone who is invited again does not get their old teams back unnoticed. */
async function leaveTeams(tx: Tx, { id }: PersonRow, where?: SQL): Promise<void> {
  await tx.db
    .update(teams)
    .set({ memberIds: sql`array_remove(${teams.memberIds}, ${id})` })
    .where(where);
}

/** Groups change only at sign-in, and someone who has left never signs in again, so their admin right is removed here. */
async function removeFromInstall(tx: ActorTx, person: PersonRow): Promise<void> {
  await signOutEverywhere(tx, tx.actor, person);
  await tx.db
    .update(people)
    .set({ isAdmin: false, groups: [], removedFromInstall: true })
    .where(eq(people.id, person.id));
  await tx.db.delete(members).where(eq(members.personId, person.id));
  await leaveTeams(tx, person);
}

async function removeFromProject(tx: Tx, projectPk: number, person: PersonRow): Promise<void> {
  const held = await tx.db
    .delete(members)
    .where(and(eq(members.projectPk, projectPk), eq(members.personId, person.id)))
    .returning();
  if (held.length === 0 && !person.isAdmin) return;
  await tx.db
    .update(people)
    .set({ removedFrom: [...new Set([...person.removedFrom, projectPk])] })
    .where(eq(people.id, person.id));
  await leaveTeams(tx, person, eq(teams.projectPk, projectPk));
  // The maker of a link could use it themselves.
  await tx.db.delete(loginLinks).where(eq(loginLinks.issuedBy, person.id));
  // Their session stays, so that its page can say what happened.
  if (!(await hasAnyRole(tx, person.id))) await revokeSecrets(tx, person);
}

/**
 * `null` takes every role away, also one from a group, which stays away until the person is restored.
 * The reply has the role that the person now has, which is their group's if that is higher.
 */
export async function setRole(
  ctx: Ctx,
  idOrAddress: string,
  role: Role | null,
): Promise<{ id: string; role: Role | null }> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const changed = await transact(ctx, (tx) =>
    keepingAnAdmin(tx, actor, async () => {
      const personId = await idOf(tx.db, idOrAddress);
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
      return { id: personId, role: await roleHere(tx, personId) };
    }),
  );
  await reviseApprovals(ctx, projectPk);
  return changed;
}

/** For someone who has no role anywhere. */
export async function whomToAsk({ db }: Services): Promise<{ name: string; email: string | null }[]> {
  return db
    .selectDistinct({ name: people.name, email: people.email })
    .from(people)
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.role, "admin")))
    .where(or(eq(people.isAdmin, true), isNotNull(members.role)))
    .orderBy(people.email)
    .limit(5);
}
