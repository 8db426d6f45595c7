import { and, eq, isNull } from "drizzle-orm";
import { credentials, dbNow, loginLinks, sessions } from "@/db/schema";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { recordAbout } from "./record";

/** Ends every way in that a person has: links, sessions and tokens. */
export async function signOutEverywhere(
  tx: Tx,
  by: Identity,
  person: { id: string; name: string; isAdmin: boolean },
): Promise<void> {
  await tx.db.delete(loginLinks).where(eq(loginLinks.personId, person.id));
  await tx.db.delete(sessions).where(eq(sessions.personId, person.id));
  await tx.db
    .update(credentials)
    .set({ revokedAt: dbNow })
    .where(and(eq(credentials.personId, person.id), isNull(credentials.revokedAt)));
  await recordAbout(tx, person, {
    type: "person.signed_out",
    by,
    affects: person.id,
    data: { person_id: person.id, name: person.name },
  });
}
