import { and, eq, gt, sql } from "drizzle-orm";
import { dbNow, deviceLogins, wrongCodes } from "@/db/schema";
import type { WaitingLogin } from "@/lib/contract/device-login";
import { Problem } from "@/lib/contract/problem";
import type { Person } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { newKeysOf } from "@/lib/server/credentials/owner";
import { tidyUserCode } from "./user-code";

export const MAX_WRONG_CODES = 10;
const WINDOW_SECONDS = 600;

const waitingUnder = (typed: string) =>
  and(
    eq(deviceLogins.userCode, tidyUserCode(typed)),
    eq(deviceLogins.status, "pending"),
    gt(deviceLogins.expiresAt, dbNow),
  );

const shown = { code: deviceLogins.userCode, machine: deviceLogins.machine, address: deviceLogins.address };

/** A try counts as wrong until it has found a login, so that tries sent all at once cannot pass the limit together. */
async function tryCode({ db, actor }: Ctx<{ id: string }>, find: () => Promise<WaitingLogin[]>): Promise<WaitingLogin> {
  const isOver = sql`${wrongCodes.since} < ${secondsFromNow(-WINDOW_SECONDS)}`;
  const { count } = only(
    await db
      .insert(wrongCodes)
      .values({ personId: actor.id, count: 1, since: dbNow })
      .onConflictDoUpdate({
        target: wrongCodes.personId,
        set: {
          count: sql`case when ${isOver} then 1 else ${wrongCodes.count} + 1 end`,
          since: sql`case when ${isOver} then ${dbNow} else ${wrongCodes.since} end`,
        },
      })
      .returning(),
  );
  if (count > MAX_WRONG_CODES)
    throw new Problem("rate_limited", "You have entered too many wrong codes. Try again in ten minutes.");
  const [login] = await find();
  if (!login)
    throw new Problem(
      "unknown_code",
      "No login is waiting under this code. It is mistyped, used or expired. Check it, or start again in your terminal.",
    );
  await db
    .update(wrongCodes)
    .set({ count: sql`${wrongCodes.count} - 1` })
    .where(eq(wrongCodes.personId, actor.id));
  return login;
}

export function findLogin(ctx: Ctx<Person>, code: string): Promise<WaitingLogin> {
  return tryCode(ctx, () => ctx.db.select(shown).from(deviceLogins).where(waitingUnder(code)));
}

/** The first answer wins, because only a login that still waits is changed. */
function answer(ctx: Ctx<{ id: string }>, code: string, given: Partial<typeof deviceLogins.$inferSelect>) {
  return tryCode(ctx, () => ctx.db.update(deviceLogins).set(given).where(waitingUnder(code)).returning(shown));
}

export async function confirmLogin(ctx: Ctx, code: string): Promise<WaitingLogin> {
  const { ownerId, projectPk } = newKeysOf(ctx.actor).columns;
  return answer(ctx, code, { status: "confirmed", personId: ownerId, projectPk });
}

export const refuseLogin = (ctx: Ctx<Person>, code: string): Promise<WaitingLogin> =>
  answer(ctx, code, { status: "refused" });
