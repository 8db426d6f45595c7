import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";

const STALE_MS = 10_000;

/**
 * PGlite takes no lock, and two processes on one folder silently lose rows.
 * A live holder touches the lock every second. A dead one's lock goes stale, and is waited out.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const lockfilePath = join(folder, "db.lock");
  const lastTouched = () => statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  const firstSeen = lastTouched();
  for (;;) {
    try {
      return await lockfile.lock(folder, { lockfilePath, stale: STALE_MS, update: 1_000 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    if ((lastTouched() ?? firstSeen) !== firstSeen) {
      const message = `Another Holdpoint server is using the data folder ${folder}. Stop it, or set HOLDPOINT_DATA_DIR to another folder.`;
      throw Object.assign(new Error(message), { code: "ELOCKED" });
    }
    await sleep(200);
  }
}
