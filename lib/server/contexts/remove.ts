import { and, desc, eq, notInArray } from "drizzle-orm";
import { contexts, snapshots } from "@/db/schema";
import type { Removed } from "@/lib/contract/contexts";
import { Problem } from "@/lib/contract/problem";
import { requireRole, requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { contextNamed, lockContext } from "./load";

export async function pruneSnapshots(ctx: Ctx, context: string, keep = 50): Promise<Removed> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const found = await lockContext(tx, context);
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
        by: ctx.actor,
        projectPk: found.projectPk,
        data: { context, count: rows.length },
      });
    return { removed: rows.map(({ id }) => id) };
  });
}

export async function deleteContext(ctx: Ctx, context: string): Promise<Removed> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  return transact(ctx, async (tx) => {
    const [gone] = await tx.db.delete(contexts).where(contextNamed(actor, context)).returning();
    if (!gone) throw new Problem("not_found", "This project has no such context.");
    tx.record({ type: "context.deleted", by: actor, projectPk: gone.projectPk, data: { context } });
    return { removed: [context] };
  });
}
