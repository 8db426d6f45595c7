import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { credentials, projects, type RunRow } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { transact } from "@/lib/server/transaction";

// The emergency brake is a flag on the project or the key, and not on each run, so that it holds new runs too
// and releasing it leaves each run's own pause as it was.

/** For a query of runs. */
export const isBraked = sql<boolean>`(exists (select from projects p where p.pk = runs.project_pk and p.paused)
  or exists (select from credentials c where c.id = runs.owner_id and c.paused))`;

/** For a run that `actor` is writing to: the flags came with its key, and cost no query. */
export function isPaused(actor: Actor, run: RunRow): boolean {
  return run.paused || actor.project.paused || (actor.type === "agent" && actor.paused);
}

/** Pauses or resumes the whole project, or one of its keys. */
export async function setBrake(actor: Actor, paused: boolean, keyId?: string): Promise<{ paused: boolean }> {
  requireRole(actor, "supervisor");
  const projectPk = actor.project.pk;
  const verb = paused ? "paused" : "resumed";
  return transact(async (tx) => {
    if (keyId === undefined) {
      const changed = await tx.db
        .update(projects)
        .set({ paused })
        .where(and(eq(projects.pk, projectPk), ne(projects.paused, paused)))
        .returning();
      if (changed.length > 0) tx.record({ type: `project.${verb}`, by: actor, projectPk });
      return { paused };
    }
    const [key] = await tx.db
      .update(credentials)
      .set({ paused })
      .where(and(eq(credentials.projectPk, projectPk), eq(credentials.id, keyId), isNull(credentials.revokedAt)))
      .returning();
    if (!key) throw new Problem("not_found", "No such key is in use here.");
    tx.record({ type: `key.${verb}`, by: actor, projectPk, data: { id: key.id, name: key.name } });
    return { paused };
  });
}
