import { and, eq, inArray, isNull, ne } from "drizzle-orm";
import { credentials, projects, runs } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Brake } from "@/lib/contract/projects";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import type { ActorTx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { liftInheritedBrakes } from "@/lib/server/credentials/inherited-brake";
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

/** Returns the keys concerned: this one, and those that were paused only because of it. */
async function brakeKey(tx: ActorTx, paused: boolean, id: string): Promise<string[]> {
  const projectPk = tx.actor.project.pk;
  const named = and(eq(credentials.projectPk, projectPk), eq(credentials.id, id), isNull(credentials.revokedAt));
  const [key] = await tx.db.select().from(credentials).where(named).for("no key update");
  if (!key) throw new Problem("not_found", "No such key is in use here.");
  await tx.db.update(credentials).set({ paused, pauseInherited: false }).where(named);
  if (key.paused === paused) return [id];
  const { name, ownerId } = key;
  const changed = [{ id, name }, ...(!paused && ownerId ? await liftInheritedBrakes(tx, { projectPk, ownerId }) : [])];
  for (const data of changed) tx.record({ type: paused ? "key.paused" : "key.resumed", by: tx.actor, projectPk, data });
  return changed.map((each) => each.id);
}

/** Pauses or resumes the whole project, or one of its keys. Doing it twice changes nothing. */
export async function setBrake(ctx: Ctx, { paused, keyId, release }: BrakeInput): Promise<Brake> {
  requireRole(ctx.actor, "supervisor");
  const keyIds = keyId === undefined ? undefined : await transact(ctx, (tx) => brakeKey(tx, paused, keyId));
  if (!keyIds) await transact(ctx, (tx) => brakeProject(tx, paused));
  if (paused) await recheckApprovals(ctx, ctx.actor.project.pk);
  if (paused || !release) return { paused };
  return { paused, released: await releaseHeld(ctx, keyIds && inArray(runs.creatorId, keyIds)) };
}
