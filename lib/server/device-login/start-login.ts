import { and, eq, gt, lt } from "drizzle-orm";
import { dbNow, deviceLogins } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { DeviceCodes } from "@/lib/contract/device-login";
import { Problem } from "@/lib/contract/problem";
import type { Services } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { secondsFromNow } from "@/lib/server/base/queries";
import { newSecret, sha256 } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { oneLine } from "@/lib/text/plain";
import { newUserCode } from "./user-code";

const LIFETIME_SECONDS = 600;
const INTERVAL_SECONDS = 2;

// Anyone can start a login. These bound the table, and how many codes a guess could hit.
const MAX_WAITING = 1_000;
export const MAX_WAITING_PER_ADDRESS = 100;

export async function startLogin(ctx: Services, from: { machine: string; address: string }): Promise<DeviceCodes> {
  const deviceCode = newSecret("hp_device");
  const userCode = await transact(ctx, async (tx) => {
    await lockName(tx, "device logins");
    const isWaiting = gt(deviceLogins.expiresAt, dbNow);
    const inAll = await tx.db.$count(deviceLogins, isWaiting);
    const fromThere = await tx.db.$count(deviceLogins, and(isWaiting, eq(deviceLogins.address, from.address)));
    if (inAll >= MAX_WAITING || fromThere >= MAX_WAITING_PER_ADDRESS)
      throw new Problem(
        "rate_limited",
        "Too many logins are waiting. Try again in ten minutes, or create a key on your account page.",
        { retry_after: LIFETIME_SECONDS },
      );
    let code = newUserCode();
    while (await tx.db.$count(deviceLogins, eq(deviceLogins.userCode, code))) code = newUserCode();
    await tx.db.insert(deviceLogins).values({
      hash: sha256(deviceCode),
      userCode: code,
      machine: oneLine(from.machine, 100) || "Unnamed machine",
      address: from.address,
      intervalSeconds: INTERVAL_SECONDS,
      expiresAt: secondsFromNow(LIFETIME_SECONDS),
    });
    return code;
  });
  return {
    device_code: deviceCode,
    user_code: userCode,
    verification_uri: ctx.publicUrl + paths.device(),
    verification_uri_complete: ctx.publicUrl + paths.device(userCode),
    expires_in: LIFETIME_SECONDS,
    interval: INTERVAL_SECONDS,
  };
}

/** An expired login stays for a while, so that its machine is told that it expired. */
export async function sweepLogins({ db }: Services): Promise<void> {
  await db.delete(deviceLogins).where(lt(deviceLogins.expiresAt, secondsFromNow(-LIFETIME_SECONDS)));
}
