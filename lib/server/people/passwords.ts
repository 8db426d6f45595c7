import { and, eq, lt, ne, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { dbNow, passwords, passwordTries } from "@/db/schema";
import type { PasswordInput, PasswordSignIn } from "@/lib/contract/account";
import { invalidField, Problem } from "@/lib/contract/problem";
import { withTwins } from "@/lib/server/access/addresses";
import type { Person } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { sha256 } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { accountOf } from "./account";
import { findPerson } from "./members";
import { hashPassword, matchesHash } from "./password-hash";
import { recordAbout } from "./record";
import { hasAnyRole, lockPeople } from "./role-changes";
import { endOtherSessions, type NewSession, startSession } from "./sessions";

const MAX_TRIES = 10;
const TRIES_WITHIN_MINUTES = 15;
const MAX_WAITING = 20;

const hashing = pLimit(1);

/** Anyone can ask for a hash, and each is costly. One at a time leaves the other cores and threads to agents' calls. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (hashing.pendingCount >= MAX_WAITING)
    throw new Problem("busy", "Too many passwords are being checked right now. Try again in a moment.");
  return hashing(work);
}

/** Under the install's secret, since people sometimes type their password where the username goes. */
const triesKey = (ctx: Services, username: string) => sha256(`${ctx.secret} password tries ${username}`);

const forgetTries = (tx: Tx, username: string) =>
  tx.db.delete(passwordTries).where(eq(passwordTries.key, triesKey(tx, username)));

/** Counted before the check and in the database, so that tries at once or at other replicas gain nothing. Unknown usernames count alike. */
async function countTry(ctx: Services, username: string): Promise<void> {
  await ctx.db.delete(passwordTries).where(lt(passwordTries.until, dbNow));
  const { count } = only(
    await ctx.db
      .insert(passwordTries)
      .values({ key: triesKey(ctx, username), count: 1, until: secondsFromNow(TRIES_WITHIN_MINUTES * 60) })
      .onConflictDoUpdate({ target: passwordTries.key, set: { count: sql`${passwordTries.count} + 1` } })
      .returning(),
  );
  if (count > MAX_TRIES)
    throw new Problem(
      "rate_limited",
      `Too many tries for that username. Wait ${TRIES_WITHIN_MINUTES} minutes, or use a sign-in link.`,
    );
}

function tryPassword(ctx: Services, username: string, password: string) {
  return inTurn(async () => {
    await countTry(ctx, username);
    const [stored] = await ctx.db.select().from(passwords).where(eq(passwords.username, username));
    return (await matchesHash(password, stored?.hash)) ? stored : undefined;
  });
}

/** So that whoever finds a signed-in device cannot take away its owner's way back in. */
async function requireCurrent(ctx: Ctx<Person>, current: string | undefined): Promise<void> {
  const { username, password_locked } = await accountOf(ctx, ctx.actor.id);
  if (!username || !password_locked) return;
  if (!current || !(await tryPassword(ctx, username, current)))
    throw invalidField(
      "current",
      "That is not your current password. If you have forgotten it, ask an admin to reset it.",
    );
}

/** A password must not outlast a removal, nor spare its holder the checks of an SSO provider that knows their address. */
async function whyNoPassword(tx: Tx, personId: string): Promise<string | undefined> {
  if ((await withTwins(tx.db, personId)).some(({ subject }) => subject))
    return "Your address signs in by SSO, so it cannot have a password here.";
  return (await hasAnyRole(tx, personId)) ? undefined : "Only a member of a project can have a password.";
}

export async function signInWithPassword(
  ctx: Services,
  { username, password }: PasswordSignIn,
  userAgent?: string | null,
): Promise<NewSession> {
  const wrong = new Problem("unauthenticated", "That username or password is not right.");
  const matched = await tryPassword(ctx, username, password);
  if (!matched) throw wrong;
  const { personId, hash } = matched;
  return transact(ctx, async (tx) => {
    await lockPeople(tx);
    // The password may have been changed or taken away while it was checked.
    const stands = await tx.db.$count(passwords, and(eq(passwords.personId, personId), eq(passwords.hash, hash)));
    if (!stands || (await whyNoPassword(tx, personId))) throw wrong;
    await forgetTries(tx, username);
    return startSession(tx, { personId, method: "password", userAgent });
  });
}

/** Replacing a password also ends the other sessions, which whoever knew the old one could hold. */
export async function setPassword(ctx: Ctx<Person>, { username, password, current }: PasswordInput): Promise<void> {
  const { actor } = ctx;
  if (password.toLowerCase() === username) throw invalidField("password", "It must differ from the username.");
  await requireCurrent(ctx, current);
  const hash = await inTurn(() => hashPassword(password));
  await transact(ctx, async (tx) => {
    await lockPeople(tx);
    const refusal = await whyNoPassword(tx, actor.id);
    if (refusal) throw new Problem("forbidden", refusal);
    const { email } = await findPerson(tx.db, actor.id);
    if (username.includes("@") && username !== email?.toLowerCase())
      throw invalidField("username", "Use the address that you were invited with, or a name without an @.");
    if (await tx.db.$count(passwords, and(eq(passwords.username, username), ne(passwords.personId, actor.id))))
      throw invalidField("username", "That username is not available. Choose another.");

    const replaced = await tx.db.delete(passwords).where(eq(passwords.personId, actor.id)).returning();
    await tx.db.insert(passwords).values({ personId: actor.id, username, hash });
    await forgetTries(tx, username);
    await recordAbout(tx, actor, { type: "person.password_set", by: actor, affects: actor.id });
    if (replaced.length > 0) await endOtherSessions(tx, actor);
  });
}

export async function removePassword(ctx: Ctx<Person>, current: string | undefined): Promise<void> {
  const { actor } = ctx;
  await requireCurrent(ctx, current);
  await transact(ctx, async (tx) => {
    await lockPeople(tx);
    const removed = await tx.db.delete(passwords).where(eq(passwords.personId, actor.id)).returning();
    if (removed.length > 0)
      await recordAbout(tx, actor, { type: "person.password_removed", by: actor, affects: actor.id });
  });
}
