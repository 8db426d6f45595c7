import { and, eq, gt, lt } from "drizzle-orm";
import { dbNow, loginLinks, people, sessions } from "@/db/schema";
import { paths } from "@/lib/contract/paths";
import { Problem } from "@/lib/contract/problem";
import type { LoginLink } from "@/lib/contract/projects";
import { type Principal, requirePerson } from "@/lib/server/access/actor";
import { only, secondsFromNow } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { newSecret, sha256 } from "@/lib/server/tokens";
import { transact } from "@/lib/server/transaction";
import { SESSION_SECONDS, storeSession } from "./sessions";

const LINK_SECONDS = 15 * 60;

export async function issueLoginLink(principal: Principal): Promise<LoginLink> {
  requirePerson(principal);
  const token = newSecret("hp_link");
  return transact(async (tx) => {
    await tx.db.delete(loginLinks).where(lt(loginLinks.expiresAt, dbNow));
    const values = { hash: sha256(token), personId: principal.id, expiresAt: secondsFromNow(LINK_SECONDS) };
    const link = only(await tx.db.insert(loginLinks).values(values).returning());
    tx.record({ type: "person.link_issued", by: principal, data: { person_id: principal.id } });
    return { url: runtime().publicUrl + paths.loginLink(token), expires_at: link.expiresAt.toISOString() };
  });
}

/** Spends a link, and returns a session's token. */
export async function redeemLoginLink(token: string): Promise<{ token: string; expires: Date }> {
  return transact(async (tx) => {
    const [link] = await tx.db
      .delete(loginLinks)
      .where(and(eq(loginLinks.hash, sha256(token)), gt(loginLinks.expiresAt, dbNow)))
      .returning();
    if (!link) throw new Problem("unauthenticated", "This link was already used or has expired. Ask for a new one.");
    const person = only(await tx.db.select().from(people).where(eq(people.id, link.personId)));
    const session = { token: newSecret("hp_session"), expires: new Date(Date.now() + SESSION_SECONDS * 1_000) };
    await tx.db.delete(sessions).where(lt(sessions.expiresAt, dbNow));
    await storeSession(tx.db, session.token, person.id, session.expires);
    tx.record({
      type: "person.signed_in",
      by: { type: "person", id: person.id, name: person.name },
      data: { method: "link" },
    });
    return session;
  });
}
