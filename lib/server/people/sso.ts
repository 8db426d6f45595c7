import { and, eq } from "drizzle-orm";
import { dbNow, people } from "@/db/schema";
import { Id } from "@/lib/contract/fields";
import type { JsonObject } from "@/lib/contract/json";
import { readClaims } from "@/lib/rules/claims";
import { type Person, SYSTEM } from "@/lib/server/access/actor";
import { only } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { newId } from "@/lib/server/tokens";
import { transact } from "@/lib/server/transaction";
import { applyGroups } from "./groups";
import { recordAbout } from "./record";

const issuer = () => runtime().settings.HOLDPOINT_OIDC_ISSUER?.replace(/\/+$/, "") ?? "";

/** Takes in someone whom the provider has vouched for, and applies their groups afresh. Returns whether they may sign in. */
export async function admit(claims: JsonObject): Promise<boolean> {
  const { settings } = runtime();
  const { admitted, ...described } = readClaims(claims, {
    groupsClaim: settings.HOLDPOINT_OIDC_GROUPS_CLAIM,
    allowedDomains: settings.HOLDPOINT_OIDC_ALLOWED_DOMAINS,
  });
  const subject = Id.safeParse(claims.sub).data;
  if (!admitted || !subject) return false;
  const details = {
    ...described,
    isAdmin: settings.HOLDPOINT_OIDC_ADMIN_GROUPS.some((group) => described.groups.includes(group)),
    removedFrom: [],
    lastSignedInAt: dbNow,
  };

  await transact(async (tx) => {
    const values = { id: newId("per"), issuer: issuer(), subject, ...details };
    const person = only(
      await tx.db
        .insert(people)
        .values(values)
        .onConflictDoUpdate({ target: [people.issuer, people.subject], set: details })
        .returning(),
    );
    await applyGroups(tx, SYSTEM, { personId: person.id });
    const by = { type: "person", id: person.id, name: person.name } as const;
    await recordAbout(tx, person, {
      type: "person.signed_in",
      by,
      affects: person.id,
      data: { method: "sso", install_admin: person.isAdmin },
    });
  });
  return true;
}

export async function findBySubject(subject: string): Promise<Person | undefined> {
  const [person] = await runtime()
    .db.select()
    .from(people)
    .where(and(eq(people.issuer, issuer()), eq(people.subject, subject)));
  return person && { type: "person", via: "session", id: person.id, name: person.name, isAdmin: person.isAdmin };
}
