import { and, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type ContextRow, contexts, dbNow, type SnapshotRow, snapshots } from "@/db/schema";
import type { Snapshot } from "@/lib/contract/contexts";
import { Problem } from "@/lib/contract/problem";
import type { Actor } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { maskState } from "@/lib/wording/snapshot-text";

export const contextNamed = (actor: Actor, name: string) =>
  and(eq(contexts.projectPk, actor.project.pk), eq(contexts.name, name));

/** For a read, to which a context that does not exist is an empty one. */
export const contextPks = (ctx: Ctx, name: string, db: Db = ctx.db) =>
  db.select({ pk: contexts.pk }).from(contexts).where(contextNamed(ctx.actor, name));

/** Locks a context, which orders every change to it. A first write creates it. */
export async function lockOrCreateContext(tx: ActorTx, name: string): Promise<ContextRow> {
  return only(
    await tx.db
      .insert(contexts)
      .values({ projectPk: tx.actor.project.pk, name })
      .onConflictDoUpdate({ target: [contexts.projectPk, contexts.name], set: { updatedAt: dbNow } })
      .returning(),
  );
}

/** Locks a context if it exists, and does not create it. */
export async function lockContext(tx: ActorTx, name: string): Promise<ContextRow | undefined> {
  tx.actsFor(tx.actor);
  return (await tx.db.select().from(contexts).where(contextNamed(tx.actor, name)).for("no key update"))[0];
}

const SNAPSHOT_LOCKS = 48_151_623;

/** Keeps an erasure and a save apart, so that no snapshot is stored with a text that the erasure did not see. */
export async function lockSnapshotSaves(tx: Tx, projectPk: number, mode: "shared" | "exclusive"): Promise<void> {
  const lock = sql.raw(mode === "shared" ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock");
  await tx.db.execute(sql`select ${lock}(${SNAPSHOT_LOCKS}::int, ${projectPk}::int)`);
}

export async function newestSnapshot(
  ctx: Services,
  db: Db,
  actor: Actor,
  context: string,
  where?: SQL,
): Promise<SnapshotRow | undefined> {
  const [row] = await db
    .select()
    .from(snapshots)
    .where(and(inArray(snapshots.contextPk, contextPks({ ...ctx, actor: actor }, context, db)), where))
    .orderBy(desc(snapshots.pk))
    .limit(1);
  return row;
}

export async function findSnapshot(ctx: Ctx, context: string, id: string, where?: SQL): Promise<SnapshotRow> {
  const row = await newestSnapshot(
    ctx,
    ctx.db,
    ctx.actor,
    context,
    and(id === "latest" ? undefined : eq(snapshots.id, id), where),
  );
  if (!row)
    throw new Problem(
      "not_found",
      `The context ${context} has no ${id === "latest" ? "snapshot yet" : "snapshot with that id"}.`,
    );
  return row;
}

/** An agent needs its variables as they are. A screen does not, and nor does a viewer. */
export const seesSecrets = (actor: Actor) =>
  actor.type === "agent" || (actor.via === "token" && actor.role !== "viewer");

export function toSnapshot(actor: Actor, context: string, { id, createdAt, state, tokens }: SnapshotRow): Snapshot {
  return {
    id,
    context,
    created_at: createdAt.toISOString(),
    ...(seesSecrets(actor) ? state : maskState(state)),
    tokens,
  };
}
