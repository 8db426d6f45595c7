import { and, eq, gt, lt } from "drizzle-orm";
import { dbNow, loginLinks } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { Account } from "@/lib/contract/account";
import { Problem } from "@/lib/contract/problem";
import type { LoginLink } from "@/lib/contract/projects";
import { type Identity, type Principal, requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { newSecret, sha256 } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { accountOf } from "./account";
import { recordAbout } from "./record";
import { administersAllOf, hasAnyRole, lockPeople } from "./role-changes";
import { type NewSession, startSession } from "./sessions";

const LINK_SECONDS = 15 * 60;

export async function issueLoginLink(ctx: Ctx<Principal>): Promise<LoginLink> {
  const principal = ctx.actor;
  requirePerson(principal);
  // A session made by link would outlast the provider's say, and could renew itself for ever. A token outlasts it anyway.
  if (principal.via !== "token" && (await accountOf(ctx, principal.id)).sso)
    throw new Problem("forbidden", "You sign in by SSO, so you cannot have a link. Use SSO on the other device too.");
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

const isUsable = (token: string) => and(eq(loginLinks.hash, sha256(token)), gt(loginLinks.expiresAt, dbNow));

/**
 * Whoever made a link can use it, so it must lead nowhere that they have no say over by now.
 * An earlier release also left a removed person's links in place.
 */
async function stillHolds(tx: Tx, { personId, issuedBy }: typeof loginLinks.$inferSelect): Promise<boolean> {
  return (await hasAnyRole(tx, personId)) && (issuedBy === personId || administersAllOf(tx, issuedBy, personId));
}

/** Whom a link would sign in, if it still works. */
export async function describeLoginLink(ctx: Services, token: string): Promise<Account | undefined> {
  return transact(ctx, async (tx) => {
    const [link] = await tx.db.select().from(loginLinks).where(isUsable(token));
    return link && (await stillHolds(tx, link)) ? accountOf(tx, link.personId) : undefined;
  });
}

/** Spends a link, and returns a session's token. */
export async function redeemLoginLink(ctx: Services, token: string, userAgent?: string | null): Promise<NewSession> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    const [link] = await tx.db.delete(loginLinks).where(isUsable(token)).returning();
    if (!link || !(await stillHolds(tx, link)))
      throw new Problem("unauthenticated", "This link was already used or has expired. Ask for a new one.");
    return startSession(tx, { personId: link.personId, method: "link", userAgent });
  });
}
