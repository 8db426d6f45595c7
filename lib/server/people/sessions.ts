import { and, eq, gt } from "drizzle-orm";
import type { Db } from "@/db/database";
import { dbNow, people, sessions } from "@/db/schema";
import type { Person } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { sha256 } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";

export const SESSION_SECONDS = 14 * 24 * 3_600;

/** Shorter, because signing in again costs one click, and is what brings a change of groups. */
export const SSO_SESSION_SECONDS = 24 * 3_600;

/** The cookie that next-auth, the sign-in link and the API's read routes share. */
export function sessionCookie(ctx: Services) {
  const secure = ctx.publicUrl.startsWith("https:");
  return {
    name: secure ? "__Host-holdpoint.session" : "holdpoint.session",
    options: { httpOnly: true, sameSite: "lax", path: "/", secure } as const,
  };
}

export async function storeSession(db: Db, token: string, personId: string, expiresAt: Date): Promise<void> {
  await db.insert(sessions).values({ hash: sha256(token), personId, expiresAt });
}

export async function findSession(
  ctx: Services,
  token: string,
): Promise<{ person: Person; expiresAt: Date } | undefined> {
  const [found] = await ctx.db
    .select({ id: people.id, name: people.name, isAdmin: people.isAdmin, expiresAt: sessions.expiresAt })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(eq(sessions.hash, sha256(token)), gt(sessions.expiresAt, dbNow)));
  if (!found) return undefined;
  const { expiresAt, ...person } = found;
  return { person: { type: "person", via: "session", ...person }, expiresAt };
}

export async function endSession(ctx: Services, token: string): Promise<void> {
  await transact(ctx, async (tx) => {
    const ended = await tx.db
      .delete(sessions)
      .where(eq(sessions.hash, sha256(token)))
      .returning();
    // So that a write which this session has under way does not commit after the sign-out.
    if (ended.length > 0) tx.changesAccess();
  });
}
