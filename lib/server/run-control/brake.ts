import { and, eq, isNull, ne } from "drizzle-orm";
import { credentials, projects, runs } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Brake } from "@/lib/contract/projects";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import type { ActorTx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { recheckApprovals } from "@/lib/server/reviews/take-back";
import { releaseHeld } from "./release-held";

type BrakeInput = {
  paused: boolean;
  /** Without it, the brake is that of the whole project. */
  keyId?: string;
  /** On resuming, also let go the cards that wait only because of the pause. */
  release?: boolean;
};

async function brakeProject(tx: ActorTx, paused: boolean): Promise<void> {
  const projectPk = tx.actor.project.pk;
  const changed = await tx.db
    .update(projects)
    .set({ paused })
    .where(and(eq(projects.pk, projectPk), ne(projects.paused, paused)))
    .returning();
  if (changed.length > 0) tx.record({ type: paused ? "project.paused" : "project.resumed", by: tx.actor, projectPk });
}

async function brakeKey(tx: ActorTx, paused: boolean, id: string): Promise<void> {
  const projectPk = tx.actor.project.pk;
  const named = and(eq(credentials.projectPk, projectPk), eq(credentials.id, id), isNull(credentials.revokedAt));
  const [key] = await tx.db.select().from(credentials).where(named).for("no key update");
  if (!key) throw new Problem("not_found", "No such key is in use here.");
  if (key.paused === paused) return;
  await tx.db.update(credentials).set({ paused }).where(named);
  tx.record({ type: paused ? "key.paused" : "key.resumed", by: tx.actor, projectPk, data: { id, name: key.name } });
}

/** Pauses or resumes the whole project, or one of its keys. Doing it twice changes nothing. */
export async function setBrake(ctx: Ctx, { paused, keyId, release }: BrakeInput): Promise<Brake> {
  requireRole(ctx.actor, "supervisor");
  await transact(ctx, (tx) => (keyId === undefined ? brakeProject(tx, paused) : brakeKey(tx, paused, keyId)));
  if (paused) await recheckApprovals(ctx, ctx.actor.project.pk);
  if (paused || !release) return { paused };
  return { paused, released: await releaseHeld(ctx, keyId === undefined ? undefined : eq(runs.creatorId, keyId)) };
}
