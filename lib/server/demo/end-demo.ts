import { and, eq, isNull, type SQL } from "drizzle-orm";
import { credentials, dbNow, runs } from "@/db/schema";
import { SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { closeRun } from "@/lib/server/run-control/lifecycle";
import { DEMO_KEY_NAMES, isDemoKey, isRunOfDemoKey } from "./keys";

/** Revokes the keys of demos, and ends the runs that they left unfinished. */
export async function endDemos(ctx: Services, whichKeys?: SQL): Promise<void> {
  await transact(ctx, async (tx) => {
    const unfinished = await tx.db
      .select()
      .from(runs)
      .where(and(isRunOfDemoKey(tx.db, whichKeys), eq(runs.status, "running")))
      .for("no key update");
    for (const run of unfinished) await closeRun(tx, SYSTEM, run, "aborted");
    const revoked = await tx.db
      .update(credentials)
      .set({ revokedAt: dbNow })
      .where(and(isDemoKey(tx.db, whichKeys), isNull(credentials.revokedAt)))
      .returning();
    for (const { id, name, projectPk } of revoked)
      tx.record({
        type: "key.revoked",
        by: SYSTEM,
        projectPk: projectPk ?? undefined,
        affects: id,
        data: { id, name },
      });
  });
}

/** A demo that runs inside the server dies with it, and its cards would go on waiting. */
export const endInterruptedDemos = (ctx: Services): Promise<void> =>
  endDemos(ctx, eq(credentials.name, DEMO_KEY_NAMES.server));
