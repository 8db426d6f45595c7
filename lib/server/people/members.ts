import { and, eq, isNotNull, or } from "drizzle-orm";
import { loginLinks, members, people, projects } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { Invitation, InviteInput, Member } from "@/lib/contract/members";
import { Problem } from "@/lib/contract/problem";
import { hasRole, highestRole, type Role } from "@/lib/contract/projects";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { projectsOf } from "@/lib/server/access/enter-project";
import { only } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { newId } from "@/lib/server/tokens";
import { type Tx, transact } from "@/lib/server/transaction";
import { createLink } from "./login-links";
import { signOutEverywhere } from "./sign-out";

const INVITATION_SECONDS = 7 * 24 * 3_600;

/** An admin also sees people without a role here, to give them one. */
export async function listMembers(actor: Actor): Promise<Page<Member>> {
  requireRole(actor, "viewer");
  const { db } = runtime();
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
  // Locked, so that two admins cannot remove each other at once.
  await tx.db.select({ pk: projects.pk }).from(projects).where(eq(projects.pk, actor.project.pk)).for("no key update");
  const result = await change();
  if (
    !actor.isAdmin &&
    (await tx.db.$count(members, and(eq(members.projectPk, actor.project.pk), eq(members.role, "admin")))) === 0
  ) {
    throw new Problem("last_admin", "This would leave the project without an admin. Make someone else one first.");
  }
  return result;
}

async function findPerson(db: Tx["db"], id: string) {
  const [person] = await db.select().from(people).where(eq(people.id, id));
  if (!person) throw new Problem("not_found", "Nobody has that id.");
  return person;
}

/** For a leaver, who will never make the sign-in that would take their admin group away. */
async function removeFromInstall(tx: Tx, actor: Actor, person: typeof people.$inferSelect): Promise<void> {
  await signOutEverywhere(tx, actor, person);
  await tx.db.update(people).set({ isAdmin: false, groups: [] }).where(eq(people.id, person.id));
  await tx.db.delete(members).where(eq(members.personId, person.id));
}

/** `null` takes every role away, also one from a group, though that returns with the person's next sign-in. */
export async function setRole(
  actor: Actor,
  personId: string,
  role: Role | null,
): Promise<{ id: string; role: Role | null }> {
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  return transact((tx) =>
    keepingAnAdmin(tx, actor, async () => {
      const person = await findPerson(tx.db, personId);
      if (person.isAdmin) {
        if (role || !actor.isAdmin || !person.subject)
          throw new Problem(
            "last_admin",
            "An admin of the whole install is an admin of every project. Only another can remove them, and nobody the first admin.",
          );
        await removeFromInstall(tx, actor, person);
      }
      if (!role) {
        await tx.db
          .update(people)
          .set({ removedFrom: [...person.removedFrom, projectPk] })
          .where(eq(people.id, personId));
        // Whoever made a link can use it.
        await tx.db.delete(loginLinks).where(eq(loginLinks.issuedBy, personId));
      }
      await tx.db
        .delete(members)
        .where(
          and(
            eq(members.projectPk, projectPk),
            eq(members.personId, personId),
            role ? eq(members.source, "direct") : undefined,
          ),
        );
      if (role) await tx.db.insert(members).values({ projectPk, personId, role });
      tx.record({
        type: role ? "member.changed" : "member.removed",
        by: actor,
        projectPk,
        affects: personId,
        data: { person_id: personId, name: person.name, role: role ?? undefined },
      });
      return { id: personId, role };
    }),
  );
}

export async function invite(actor: Actor, { role, ...details }: InviteInput): Promise<Invitation> {
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  return transact(async (tx) => {
    const person = only(
      await tx.db
        .insert(people)
        .values({ id: newId("per"), ...details })
        .returning(),
    );
    await tx.db.insert(members).values({ projectPk, personId: person.id, role });
    tx.record({
      type: "member.changed",
      by: actor,
      projectPk,
      data: { person_id: person.id, name: person.name, role },
    });
    return { person_id: person.id, ...(await createLink(tx, actor, person, INVITATION_SECONDS)) };
  });
}

/** Whoever holds the link becomes that person, so it takes an admin of everything that the person can reach. */
export async function reinvite(actor: Actor, personId: string): Promise<Invitation> {
  requireRole(actor, "admin");
  const person = await findPerson(runtime().db, personId);
  const [theirs, mine] = await Promise.all([
    projectsOf({ ...person, type: "person", via: "token" }),
    projectsOf(actor),
  ]);
  const administered = theirs.every(({ pk }) => mine.some((project) => project.pk === pk && project.role === "admin"));
  if (person.subject || person.isAdmin || !administered || !theirs.some(({ pk }) => pk === actor.project.pk)) {
    throw new Problem("forbidden", "A link can be made only for an invited member, by an admin of all their projects.");
  }
  return transact(async (tx) => {
    // A new link is also the remedy for one that leaked.
    await signOutEverywhere(tx, actor, person);
    return { person_id: personId, ...(await createLink(tx, actor, person, INVITATION_SECONDS)) };
  });
}

/** For someone who has no role anywhere. */
export async function whomToAsk(person: { id: string }) {
  const { db } = runtime();
  const admins = await db
    .selectDistinct({ name: people.name, email: people.email })
    .from(people)
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.role, "admin")))
    .where(or(eq(people.isAdmin, true), isNotNull(members.role)))
    .orderBy(people.email)
    .limit(5);
  return { admins, groupsLeftOut: (await findPerson(db, person.id)).groupsLeftOut };
}
