import { eq } from "drizzle-orm";
import { passwords, people } from "@/db/schema";
import type { Account } from "@/lib/contract/account";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { PersonRow } from "@/lib/server/access/addresses";
import { FIRST_ADMIN_ID } from "@/lib/server/access/first-admin";
import { type Person, type Principal, requirePerson, requireRole } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { renameAssignee } from "@/lib/server/reviews/for-person";
import { findPerson } from "./members";
import { recordAbout } from "./record";
import { administersAllOf, isMember, lockPeople } from "./role-changes";

const MAX_NAMES = 50;

export async function getAccount(ctx: Ctx<Principal>): Promise<Account> {
  requirePerson(ctx.actor);
  return accountOf(ctx, ctx.actor.id);
}

export async function accountOf({ db }: Services, personId: string): Promise<Account> {
  const { subject, ...account } = only(
    await db
      .select({
        id: people.id,
        name: people.name,
        email: people.email,
        subject: people.subject,
        username: passwords.username,
      })
      .from(people)
      .leftJoin(passwords, eq(passwords.personId, people.id))
      .where(eq(people.id, personId)),
  );
  // The first admin has nobody to ask for a reset, and can always come back with a link made on the server.
  const password_locked = account.username !== null && account.id !== FIRST_ADMIN_ID;
  return { ...account, sso: subject !== null, password_locked };
}

/** Whether, once signed out, they would need an admin. The first admin makes a link on the server. */
export const lacksWayBack = ({ id, sso, username }: Account): boolean => !sso && !username && id !== FIRST_ADMIN_ID;

async function rename(tx: Tx, by: Person, person: PersonRow, name: string): Promise<void> {
  if (name === person.name) return;
  const knownAs = [...new Set([...person.knownAs, person.name, name])];
  if (knownAs.length > MAX_NAMES && !person.knownAs.includes(name))
    throw invalidField("name", `This account has had ${MAX_NAMES} names. Choose one of those.`);
  await tx.db.update(people).set({ name, knownAs }).where(eq(people.id, person.id));
  await renameAssignee(tx, { id: person.id, name });
  await recordAbout(tx, person, {
    type: "person.renamed",
    by,
    affects: person.id,
    data: { person_id: person.id, name, previous_name: person.name },
  });
}

export async function renameSelf(ctx: Ctx<Principal>, name: string): Promise<Account> {
  const { actor } = ctx;
  requirePerson(actor);
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    await rename(tx, actor, await findPerson(tx.db, actor.id), name);
    return getAccount(tx);
  });
}

/** A name shows in every project, so changing it takes an admin of all that the person is in. */
export async function renameMember(ctx: Ctx, id: string, name: string): Promise<{ id: string; name: string }> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    if (!(await isMember(tx, id))) throw new Problem("not_found", "No member of this project has that id.");
    const person = await findPerson(tx.db, id);
    if (!actor.isAdmin && (person.isAdmin || !(await administersAllOf(tx, actor.id, id))))
      throw new Problem(
        "forbidden",
        "Only an admin of all this person's projects can rename them. They can also do it on their account page.",
      );
    await rename(tx, actor, person, name);
    return { id, name };
  });
}
