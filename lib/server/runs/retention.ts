import { and, inArray, lt, ne, sql } from "drizzle-orm";
import {
  attempts,
  calls,
  deliveries,
  episodeRequests,
  grants,
  type RunRow,
  recoveries,
  reviews,
  runMessages,
  runs,
  taskEpisodes,
  usage,
} from "@/db/schema";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { secondsFromNow } from "@/lib/server/base/queries";
import { type Tx, transact } from "@/lib/server/base/transaction";

const RUNS_AT_ONCE = 20;

/** In an order in which nothing still refers to what goes. Events and counters stay. */
const PARTS = [
  deliveries,
  grants,
  reviews,
  calls,
  usage,
  attempts,
  recoveries,
  taskEpisodes,
  episodeRequests,
  runMessages,
];

/** The caller holds the runs' locks. */
export async function deleteRuns(
  tx: Tx,
  by: Identity,
  locked: Pick<RunRow, "pk" | "id" | "projectPk">[],
): Promise<void> {
  if (locked.length === 0) return;
  const pks = locked.map(({ pk }) => pk);
  for (const part of PARTS) await tx.db.delete(part).where(inArray(part.runPk, pks));
  await tx.db.delete(runs).where(inArray(runs.pk, pks));
  for (const run of locked) tx.record({ type: "run.removed", by, run });
}

export async function removeOldRuns(ctx: Services, days = ctx.settings.HOLDPOINT_RETENTION_DAYS): Promise<void> {
  if (!days) return;
  // A late report, or a further import, starts the count again.
  const isOld = and(
    ne(runs.status, "running"),
    lt(sql`greatest(${runs.endedAt}, ${runs.updatedAt})`, secondsFromNow(-days * 86_400)),
  );
  for (let found = RUNS_AT_ONCE; found === RUNS_AT_ONCE && !ctx.closing.aborted; ) {
    found = await transact(ctx, async (tx) => {
      const old = await tx.db
        .select({ pk: runs.pk, id: runs.id, projectPk: runs.projectPk })
        .from(runs)
        .where(isOld)
        .limit(RUNS_AT_ONCE)
        .for("update", { skipLocked: true });
      await deleteRuns(tx, SYSTEM, old);
      return old.length;
    });
  }
}
