import { and, desc, eq, notInArray } from "drizzle-orm";
import { contexts, type RunRow, snapshots } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { Removed } from "@/lib/contract/contexts";
import { Problem } from "@/lib/contract/problem";
import { type Actor, requireRole, requireWriter } from "@/lib/server/access/actor";
import { type Tx, transact } from "@/lib/server/transaction";
import { contextNamed, lockContext } from "./load";

export async function pruneSnapshots(actor: Actor, context: string, keep = 50): Promise<Removed> {
  requireWriter(actor);
  return transact(async (tx) => {
    const found = await lockContext(tx, actor, context);
    if (!found) return { removed: [] };
    const ofContext = eq(snapshots.contextPk, found.pk);
    const newest = tx.db
      .select({ pk: snapshots.pk })
      .from(snapshots)
      .where(ofContext)
      .orderBy(desc(snapshots.pk))
      .limit(keep);
    const rows = await tx.db
      .delete(snapshots)
      .where(and(ofContext, keep > 0 ? notInArray(snapshots.pk, newest) : undefined))
      .returning({ id: snapshots.id });
    if (rows.length > 0)
      tx.record({
        type: "snapshots.pruned",
        by: actor,
        projectPk: found.projectPk,
        data: { context, count: rows.length },
      });
    return { removed: rows.map(({ id }) => id) };
  });
}

export async function deleteContext(actor: Actor, context: string): Promise<Removed> {
  requireRole(actor, "admin");
  return transact(async (tx) => {
    const [gone] = await tx.db.delete(contexts).where(contextNamed(actor, context)).returning();
    if (!gone) throw new Problem("not_found", "This project has no such context.");
    tx.record({ type: "context.deleted", by: actor, projectPk: gone.projectPk, data: { context } });
    return { removed: [context] };
  });
}

/** Part of an erasure: snapshots hold copies of a run's titles and outputs. */
export async function eraseRunInSnapshots(tx: Tx, run: RunRow): Promise<void> {
  for (const { pk } of await tx.db.select({ pk: snapshots.pk }).from(snapshots).where(eq(snapshots.runPk, run.pk))) {
    for (const { state, runTaskIds } of await tx.db.select().from(snapshots).where(eq(snapshots.pk, pk))) {
      const ofRun = new Set(runTaskIds);
      const tasks = state.tasks.map((task) => (ofRun.has(task.id) ? { ...task, title: ERASED } : task));
      await tx.db
        .update(snapshots)
        .set({ state: { ...state, tasks, recent_outputs: [] } })
        .where(eq(snapshots.pk, pk));
    }
  }
}
