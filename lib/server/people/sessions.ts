import { and, eq, gt, inArray, lt, ne, notExists, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { channels, dbNow, loginLinks, people, sessions } from "@/db/schema";
import type { EndedSessions, Session, SignInMethod } from "@/lib/contract/account";
import type { Page } from "@/lib/contract/fields";
import { type Person, type Principal, requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newSecret, sha256 } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { describeDevice } from "@/lib/text/device";
import { recordAbout } from "./record";
import { lockPeople } from "./role-changes";

const SESSION_SECONDS = 14 * 24 * 3_600;

/** An SSO session is shorter, because signing in again takes one click, and updates the person's groups. */
export const SSO_SESSION_SECONDS = 24 * 3_600;

/** The cookie that next-auth, the sign-in link and the API's read routes share. */
export function sessionCookie(ctx: Services) {
  const secure = ctx.publicUrl.startsWith("https:");
  return {
    name: secure ? "__Host-holdpoint.session" : "holdpoint.session",
    options: { httpOnly: true, sameSite: "lax", path: "/", secure } as const,
  };
}

export type NewSession = { token: string; expires: Date };
type SignIn = { personId: string; method: SignInMethod; userAgent?: string | null };

/** Part of the hash, which tells sessions apart and signs nobody in. */
const sessionId = sql<string>`left(${sessions.hash}, 24)`;
const isLive = gt(sessions.expiresAt, dbNow);

/** The stored hash of the session with which a person asks, as a subquery. */
export const hashOfSession = (person: Person): SQL =>
  sql`(select hash from ${sessions} where ${and(eq(sessions.personId, person.id), eq(sessionId, person.sessionId ?? ""))})`;

export async function storeSession(db: Db, session: NewSession & SignIn): Promise<void> {
  const { token, expires, personId, method, userAgent } = session;
  await db.insert(sessions).values({
    hash: sha256(token),
    personId,
    method,
    device: describeDevice(userAgent),
    lastSeenAt: dbNow,
    expiresAt: expires,
  });
}

/** Signs in someone who has shown a link or a password. */
export async function startSession(tx: Tx, signIn: SignIn): Promise<NewSession> {
  const person = only(
    await tx.db.update(people).set({ lastSignedInAt: dbNow }).where(eq(people.id, signIn.personId)).returning(),
  );
  const session = { token: newSecret("hp_session"), expires: new Date(Date.now() + SESSION_SECONDS * 1_000) };
  // Push outlasts a session's expiry, and deleting the session would end it.
  const itsDevices = tx.db.select({ pk: channels.pk }).from(channels).where(eq(channels.sessionHash, sessions.hash));
  await tx.db.delete(sessions).where(and(lt(sessions.expiresAt, dbNow), notExists(itsDevices)));
  await storeSession(tx.db, { ...session, ...signIn });
  await recordAbout(tx, person, {
    type: "person.signed_in",
    by: { type: "person", id: person.id, name: person.name },
    data: { method: signIn.method },
  });
  return session;
}

export async function findSession(
  { db }: Services,
  token: string,
): Promise<{ person: Person; expiresAt: Date } | undefined> {
  const isThis = eq(sessions.hash, sha256(token));
  const [found] = await db
    .select({
      id: people.id,
      name: people.name,
      isAdmin: people.isAdmin,
      sessionId,
      expiresAt: sessions.expiresAt,
      useIsNews: sql<boolean>`coalesce(${sessions.lastSeenAt} < now() - interval '1 minute', true)`,
    })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(isThis, isLive));
  if (!found) return undefined;
  const { expiresAt, useIsNews, ...person } = found;
  if (useIsNews) {
    // A page's many reads must not queue for one row.
    const unlocked = db
      .select({ hash: sessions.hash })
      .from(sessions)
      .where(isThis)
      .for("update", { skipLocked: true });
    await db.update(sessions).set({ lastSeenAt: dbNow }).where(inArray(sessions.hash, unlocked));
  }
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

/** The caller's own session comes first. The order of the rest does not change with use, so that no row moves under the pointer. */
export async function listSessions({ actor, db }: Ctx<Principal>): Promise<Page<Session>> {
  requirePerson(actor);
  const rows = await db
    .select({ id: sessionId, session: sessions })
    .from(sessions)
    .where(and(eq(sessions.personId, actor.id), isLive))
    .orderBy(sessions.expiresAt);
  const items = rows.map(({ id, session }) => ({
    id,
    device: session.device,
    method: session.method,
    current: id === actor.sessionId,
    last_seen_at: session.lastSeenAt?.toISOString() ?? null,
    expires_at: session.expiresAt.toISOString(),
  }));
  return { items: items.sort((a, b) => Number(b.current) - Number(a.current)), next_cursor: null };
}

async function endSessionsOf(tx: Tx, person: Person, which: SQL): Promise<EndedSessions> {
  tx.actsFor(person);
  // Expired ones go too, since a lost phone may still have push.
  const deleted = await tx.db
    .delete(sessions)
    .where(and(eq(sessions.personId, person.id), which))
    .returning({ wasLive: sql<boolean>`${isLive}` });
  const ended = deleted.filter(({ wasLive }) => wasLive).length;
  if (ended > 0)
    await recordAbout(tx, person, { type: "person.sessions_ended", by: person, affects: person.id, data: { ended } });
  return { ended };
}

/** Unused links go too, since each would start another session. */
export async function endOtherSessions(tx: Tx, person: Person): Promise<EndedSessions> {
  await tx.db.delete(loginLinks).where(eq(loginLinks.personId, person.id));
  return endSessionsOf(tx, person, ne(sessionId, person.sessionId ?? ""));
}

/** One of the caller's sessions, or without `id` all but the one that asks. Safe to repeat. */
export async function endOwnSessions(ctx: Ctx<Principal>, id?: string): Promise<EndedSessions> {
  const { actor } = ctx;
  requirePerson(actor);
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    return id === undefined ? endOtherSessions(tx, actor) : endSessionsOf(tx, actor, eq(sessionId, id));
  });
}
