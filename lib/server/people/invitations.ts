import { and, eq, inArray, notInArray, sql } from "drizzle-orm";
import { events, loginLinks, members, people, projects } from "@/db/schema";
import type { Invitation, InviteInput, NewLinkInput } from "@/lib/contract/members";
import { Problem } from "@/lib/contract/problem";
import { type PersonRow, peopleAt } from "@/lib/server/access/addresses";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { createLink } from "./login-links";
import { findPerson } from "./members";
import { revokeAllKeysOf } from "./owned-keys";
import { administersAllOf, hasAnyRole, isMember, lockPeople, recordingRoleChanges } from "./role-changes";
import { signOutEverywhere } from "./sign-out";

const INVITATION_SECONDS = 7 * 24 * 3_600;

/** Whoever holds a link becomes that person, so making one takes an admin of everything that the person can reach. */
async function mayLink(tx: ActorTx, person: PersonRow): Promise<boolean> {
  return !person.subject && !person.isAdmin && administersAllOf(tx, tx.actor.id, person.id);
}

/** Whether another admin has ever made a link for the person, and so could be signed in as them. */
async function wasLinkedByAnother(tx: ActorTx, person: PersonRow): Promise<boolean> {
  const linked = and(
    inArray(events.projectPk, tx.db.select({ pk: projects.pk }).from(projects)),
    eq(events.type, "person.link_issued"),
    notInArray(events.actorId, [tx.actor.id, person.id]),
    sql`strpos(${events.data}, ${JSON.stringify(person.id)}) > 0`,
  );
  return (await tx.db.$count(events, linked)) > 0;
}

function addressTaken({ id }: PersonRow, message: string): Problem {
  return new Problem("conflict", message, { person_id: id, errors: [{ path: "email", message }] });
}

/** The person who already has this address, made ready to join the project. One address is never given a second person. */
async function reusePersonAt(tx: ActorTx, address: string): Promise<PersonRow | undefined> {
  const known = await peopleAt(tx.db, address);
  for (const person of known) {
    if (await isMember(tx, person.id))
      throw addressTaken(
        person,
        `${person.name} is already a member with this address. Change their role${person.subject ? "" : ", or make them a new link,"} in the list of members.`,
      );
  }
  for (const person of known) {
    if (!(await mayLink(tx, person))) continue;
    // The new role must not reach a session that was left from before a removal, or that another admin could hold.
    if (!(await hasAnyRole(tx, person.id)) || (await wasLinkedByAnother(tx, person)))
      await signOutEverywhere(tx, tx.actor, person);
    return person;
  }
  const [other] = known;
  if (!other) return undefined;
  const why = other.subject ? "signs in by SSO" : "belongs to a project that you do not administer";
  throw addressTaken(
    other,
    `Someone who has this address ${why}, so you cannot make them a link. Give them a role instead, under “Add someone who has an account”.`,
  );
}

export async function invite(ctx: Ctx, { role, ...details }: InviteInput): Promise<Invitation> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    const known = details.email ? await reusePersonAt(tx, details.email) : undefined;
    const person =
      known ??
      only(
        await tx.db
          .insert(people)
          .values({ id: newId("per"), ...details })
          .returning(),
      );
    await recordingRoleChanges(tx, actor, { personId: person.id }, () =>
      tx.db.insert(members).values({ projectPk: actor.project.pk, personId: person.id, role }),
    );
    return { person_id: person.id, ...(await createLink(tx, actor, person, INVITATION_SECONDS)) };
  });
}

export async function reinvite(ctx: Ctx, personId: string, { keep_access }: NewLinkInput): Promise<Invitation> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    const person = await findPerson(tx.db, personId);
    if (!(await isMember(tx, person.id)) || !(await mayLink(tx, person)))
      throw new Problem(
        "forbidden",
        "A link can be made only for an invited member, by an admin of all their projects.",
      );
    // A new link is also the remedy for one that leaked. Your own never signs you out, or you would not get to see it.
    if (keep_access || personId === actor.id) await tx.db.delete(loginLinks).where(eq(loginLinks.personId, personId));
    else {
      await signOutEverywhere(tx, actor, person);
      await revokeAllKeysOf(tx, actor, personId);
    }
    return { person_id: personId, ...(await createLink(tx, actor, person, INVITATION_SECONDS)) };
  });
}
