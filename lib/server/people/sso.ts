import { and, eq } from "drizzle-orm";
import { dbNow, people } from "@/db/schema";
import { Id } from "@/lib/contract/fields";
import { promptForAnotherAccount, readProfile } from "@/lib/rules/sso-profile";
import { type Person, SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { newId } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import type { JsonObject } from "@/lib/text/json";
import { applyGroups } from "./groups";
import { recordAbout } from "./record";
import { lockPeople, recordingRoleChanges } from "./role-changes";

const issuer = (ctx: Services) => ctx.settings.HOLDPOINT_OIDC_ISSUER?.replace(/\/+$/, "") ?? "";

const withSubject = (ctx: Services, subject: string) =>
  and(eq(people.issuer, issuer(ctx)), eq(people.subject, subject));

/** Parameters without which the provider would sign in the same account again, unasked. */
export const askForAnotherAccount = (ctx: Services) => ({ prompt: promptForAnotherAccount(issuer(ctx)) });

/** Takes in someone whom the provider has vouched for, and applies their groups afresh. Resolves to why they may not sign in, if so. */
export async function admit(ctx: Services, claims: JsonObject): Promise<string | undefined> {
  const { settings } = ctx;
  const { refusal, ...described } = readProfile(claims, {
    groupsClaim: settings.HOLDPOINT_OIDC_GROUPS_CLAIM,
    allowedDomains: settings.HOLDPOINT_OIDC_ALLOWED_DOMAINS,
  });
  const subject = Id.safeParse(claims.sub).data;
  if (!subject) return "The SSO provider sent no usable subject for that account.";
  if (refusal) return refusal;

  await transact(ctx, async (tx) => {
    await lockPeople(tx);
    const [known] = await tx.db.select().from(people).where(withSubject(tx, subject));
    const groups = known?.removedFromInstall ? [] : described.groups;
    const details = {
      ...described,
      // A name that was chosen here stays, but a run may still act for them under the provider's.
      ...(known?.knownAs.length ? { name: known.name, knownAs: [...new Set([...known.knownAs, described.name])] } : {}),
      groups,
      isAdmin: settings.HOLDPOINT_OIDC_ADMIN_GROUPS.some((group) => groups.includes(group)),
      lastSignedInAt: dbNow,
    };
    const person = { id: known?.id ?? newId("per"), issuer: issuer(tx), subject, ...details };
    await recordingRoleChanges(tx, SYSTEM, { personId: person.id }, async () => {
      await tx.db.insert(people).values(person).onConflictDoUpdate({ target: people.id, set: details });
      await applyGroups(tx, { personId: person.id });
    });
    const by = { type: "person", id: person.id, name: person.name } as const;
    await recordAbout(tx, person, {
      type: "person.signed_in",
      by,
      affects: person.id,
      data: { method: "sso", install_admin: person.isAdmin },
    });
  });
  return undefined;
}

export async function findBySubject(ctx: Services, subject: string): Promise<Person | undefined> {
  const [person] = await ctx.db.select().from(people).where(withSubject(ctx, subject));
  return person && { type: "person", via: "session", id: person.id, name: person.name, isAdmin: person.isAdmin };
}
