import { and, eq, isNull } from "drizzle-orm";
import { channels, credentials, dbNow, loginLinks, passwords, sessions, slackLinkCodes, slackLinks } from "@/db/schema";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { recordAbout } from "./record";

/** Ends all that a person has beside their sessions: links, the password, tokens, a linked Slack account and push devices. */
export async function revokeSecrets(tx: Tx, person: { id: string }): Promise<void> {
  await tx.db.delete(loginLinks).where(eq(loginLinks.personId, person.id));
  await tx.db.delete(slackLinks).where(eq(slackLinks.personId, person.id));
  await tx.db.delete(slackLinkCodes).where(eq(slackLinkCodes.personId, person.id));
  await tx.db.delete(channels).where(eq(channels.personId, person.id));
  await tx.db.delete(passwords).where(eq(passwords.personId, person.id));
  await tx.db
    .update(credentials)
    .set({ revokedAt: dbNow })
    .where(and(eq(credentials.personId, person.id), isNull(credentials.revokedAt)));
}

/** Ends every way in that a person has. */
export async function signOutEverywhere(
  tx: Tx,
  by: Identity,
  person: { id: string; name: string; isAdmin: boolean },
): Promise<void> {
  await revokeSecrets(tx, person);
  await tx.db.delete(sessions).where(eq(sessions.personId, person.id));
  await recordAbout(tx, person, {
    type: "person.signed_out",
    by,
    affects: person.id,
    data: { person_id: person.id, name: person.name },
  });
}
