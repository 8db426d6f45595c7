import { and, eq, inArray, isNull, type SQL } from "drizzle-orm";
import { credentials, dbNow, projects, runs } from "@/db/schema";
import { DEMO_KEY_NAME, DEMO_PROJECT } from "@/lib/demo/run-demo";
import { SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { closeRun } from "@/lib/server/run-control/lifecycle";

/**
 * Revokes the keys of demos, and ends the runs that they left unfinished. A demo that runs inside the server dies with it,
 * so at the server's start this is done for all of them.
 */
export async function endDemos(ctx: Services, which?: SQL): Promise<void> {
  await transact(ctx, async (tx) => {
    const project = tx.db.select({ pk: projects.pk }).from(projects).where(eq(projects.slug, DEMO_PROJECT.slug));
    const isDemoKey = and(inArray(credentials.projectPk, project), eq(credentials.name, DEMO_KEY_NAME), which);
    const keys = tx.db.select({ id: credentials.id }).from(credentials).where(isDemoKey);
    const unfinished = await tx.db
      .select()
      .from(runs)
      .where(and(inArray(runs.projectPk, project), eq(runs.status, "running"), inArray(runs.creatorId, keys)))
      .for("no key update");
    for (const run of unfinished) await closeRun(tx, SYSTEM, run, "aborted");
    const revoked = await tx.db
      .update(credentials)
      .set({ revokedAt: dbNow })
      .where(and(isDemoKey, isNull(credentials.revokedAt)))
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
