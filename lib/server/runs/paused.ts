import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import { dbNow, type RunRow, reviews } from "@/db/schema";
import type { Actor } from "@/lib/server/base/actor";

// The emergency brake is a flag on the project or the key, and not on each run, so that it holds new runs too
// and releasing it leaves each run's own pause as it was.

/** For a query of runs. */
export const isBraked = sql<boolean>`(exists (select from projects p where p.pk = runs.project_pk and p.paused)
  or exists (select from credentials c where c.id = runs.creator_id and c.paused))`;

/** For a query of runs: the key that made the run was revoked, so its agent can no longer reach Holdpoint. */
export const isKeyRevoked = sql<boolean>`exists (select from credentials c where c.id = runs.creator_id and c.revoked_at is not null)`;

/** For a run that `actor` is writing to: the flags came with its key, and cost no query. */
export function isPaused(actor: Actor, run: RunRow): boolean {
  return run.paused || actor.project.paused || (actor.type === "agent" && actor.paused);
}

/** For a query of reviews: the card waits, and the pause is its only reason. */
export const isHeldByPauseAlone = and(
  eq(reviews.status, "pending"),
  gt(reviews.deadline, dbNow),
  eq(reviews.reasons, ["run_paused"]),
) as SQL;
