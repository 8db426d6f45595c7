import { and, eq, gt, lt } from "drizzle-orm";
import { dbNow, loginLinks, people, sessions } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import { Problem } from "@/lib/contract/problem";
import type { LoginLink } from "@/lib/contract/projects";
import { type Identity, type Principal, requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { newSecret, sha256 } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { recordAbout } from "./record";
import { SESSION_SECONDS, storeSession } from "./sessions";

const LINK_SECONDS = 15 * 60;

export async function issueLoginLink(ctx: Ctx<Principal>): Promise<LoginLink> {
  const principal = ctx.actor;
  requirePerson(principal);
  return transact(ctx, (tx) => createLink(tx, principal, principal, LINK_SECONDS));
}

export async function createLink(
  tx: Tx,
  by: Identity,
  person: { id: string; name: string; isAdmin: boolean },
  seconds: number,
): Promise<LoginLink> {
  const token = newSecret("hp_link");
  await tx.db.delete(loginLinks).where(lt(loginLinks.expiresAt, dbNow));
  const link = only(
    await tx.db
      .insert(loginLinks)
      .values({ hash: sha256(token), personId: person.id, issuedBy: by.id, expiresAt: secondsFromNow(seconds) })
      .returning(),
  );
  await recordAbout(tx, person, { type: "person.link_issued", by, data: { person_id: person.id, name: person.name } });
  return { url: tx.publicUrl + paths.loginLink(token), expires_at: link.expiresAt.toISOString() };
}

/** Spends a link, and returns a session's token. */
export async function redeemLoginLink(ctx: Services, token: string): Promise<{ token: string; expires: Date }> {
  return transact(ctx, async (tx) => {
    const [link] = await tx.db
      .delete(loginLinks)
      .where(and(eq(loginLinks.hash, sha256(token)), gt(loginLinks.expiresAt, dbNow)))
      .returning();
    if (!link) throw new Problem("unauthenticated", "This link was already used or has expired. Ask for a new one.");
    const person = only(
      await tx.db.update(people).set({ lastSignedInAt: dbNow }).where(eq(people.id, link.personId)).returning(),
    );
    const session = { token: newSecret("hp_session"), expires: new Date(Date.now() + SESSION_SECONDS * 1_000) };
    await tx.db.delete(sessions).where(lt(sessions.expiresAt, dbNow));
    await storeSession(tx.db, session.token, person.id, session.expires);
    await recordAbout(tx, person, {
      type: "person.signed_in",
      by: { type: "person", id: person.id, name: person.name },
      data: { method: "link" },
    });
    return session;
  });
}
