import { and, eq, type SQLWrapper, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { prepared } from "@/db/prepared";
import { dbNow, projects, type RunRow, runs } from "@/db/schema";
import { ticketKeyOf } from "@/lib/addresses/task-url";
import { ERASED } from "@/lib/contract/audit";
import { ROOT_TASK } from "@/lib/contract/calls";
import type { ImportSource } from "@/lib/contract/imports";
import type { Mode } from "@/lib/contract/modes";
import { Problem } from "@/lib/contract/problem";
import type { RunDetails } from "@/lib/contract/runs";
import { fixedStart } from "@/lib/rules/checkouts";
import { tighter } from "@/lib/rules/modes";
import { type Actor, type Identity, requireRunWriter, requireWriter, SYSTEM } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { withRecovery } from "@/lib/server/recovery/store";
import { oneLine } from "@/lib/text/plain";

/** The `+ 0` keeps a prepared plan off the indexes that list a whole project, which look as good while it is small. */
export const isRun = (projectPk: number | SQLWrapper, id: string | SQLWrapper) =>
  and(eq(runs.id, id), sql`${runs.projectPk} + 0 = ${projectPk}`);

export const runNamed = (actor: Actor, id: string) => isRun(actor.project.pk, id);

export const noSuchRun = () => new Problem("not_found", "This project has no run with that id.");

export async function findRun(ctx: Ctx, id: string): Promise<RunRow> {
  const [run] = await ctx.db.select().from(runs).where(runNamed(ctx.actor, id));
  if (!run) throw noSuchRun();
  return run;
}

const selectLocked = prepared((db) =>
  db
    .select()
    .from(runs)
    .where(isRun(sql.placeholder("projectPk"), sql.placeholder("id")))
    .for("no key update"),
);

/** Every change to a run or its reviews takes this lock first, which orders them and rules out deadlocks. */
export async function lockRun(tx: ActorTx, id: string): Promise<RunRow | undefined> {
  tx.actsFor(tx.actor);
  const [run] = await selectLocked(tx.db, { projectPk: tx.actor.project.pk, id });
  return run;
}

/** The columns for a run's details after `given` is laid over them. The workspace and the person acted for are set once. */
export function detailColumns(id: string, fallbackAgent: string, stored: RunDetails, given: RunDetails) {
  const { workspace, checkout } = fixedStart(stored, given);
  const details: RunDetails = {
    agent: given.agent ?? stored.agent,
    // A restarted agent, or a second import, would send an erased goal again.
    goal: [stored.goal, given.goal].includes(ERASED) ? ERASED : (given.goal ?? stored.goal),
    workspace,
    checkout,
    task_url: given.task_url ?? stored.task_url,
    on_behalf_of: stored.on_behalf_of ?? given.on_behalf_of,
    repository: stored.repository === ERASED ? ERASED : (given.repository ?? stored.repository),
    branch: stored.branch === ERASED ? ERASED : (given.branch ?? stored.branch),
  };
  return {
    details,
    ticketKey: ticketKeyOf(details.task_url ?? "") ?? null,
    agent: oneLine(details.agent, 100) || fallbackAgent,
    repository: oneLine(details.repository) || null,
    title: oneLine(details.goal) || oneLine(id, 256),
  };
}

type Seed = RunDetails & { mode?: Mode; importedFrom?: ImportSource };

/** Locks a run for its writer. A first write of any kind creates it. */
export async function lockRunForWriter(tx: ActorTx, id: string, seed: Seed = {}): Promise<RunRow> {
  const { actor } = tx;
  requireWriter(actor);
  // If another request created the run first, it is read again.
  const run = (await lockRun(tx, id)) ?? (await createRun(tx, id, seed)) ?? (await lockRun(tx, id));
  if (!run) throw noSuchRun();
  requireWritable(actor, run, seed);
  return changeMode(tx, SYSTEM, run, modeDue(actor, run));
}

export function requireWritable(actor: Actor, run: RunRow, seed: Seed = {}): void {
  if (run.importedFrom && !seed.importedFrom) {
    throw new Problem("run_imported", "This run is imported history and takes no live writes. Choose another run id.");
  }
  if (!run.importedFrom && seed.importedFrom) {
    throw new Problem("run_live", `A live run has the id ${run.id}. Import under another, with --run.`);
  }
  requireRunWriter(actor, run);
}

/** A minimum mode that was raised reaches each run with its next write. */
export const modeDue = (actor: Actor, run: RunRow): Mode =>
  run.importedFrom ? run.mode : tighter(run.mode, actor.project.leastMode);

/** The same for a decision about a run that has not written since. */
export async function modeInForce(tx: Tx, run: RunRow): Promise<Mode> {
  const ofProject = tx.db
    .select({ leastMode: projects.leastMode })
    .from(projects)
    .where(eq(projects.pk, run.projectPk));
  return tighter(run.mode, only(await ofProject).leastMode);
}

export async function changeMode(tx: Tx, by: Identity, run: RunRow, mode: Mode): Promise<RunRow> {
  if (mode === run.mode) return run;
  tx.record({ type: "run.mode_changed", by, run, data: { mode } });
  await withRecovery(tx, { by, run, taskId: ROOT_TASK }, (recovery) => recovery.startEpisode("mode_change"));
  return updateRun(tx, run, { mode });
}

async function createRun(tx: ActorTx, id: string, seed: Seed): Promise<RunRow | undefined> {
  const { actor } = tx;
  const [run] = await tx.db
    .insert(runs)
    .values({
      projectPk: actor.project.pk,
      id,
      creatorId: actor.id,
      // Whoever imports a recording need not be the one for whom it ran.
      ownerId: seed.importedFrom ? null : actor.type === "agent" ? actor.ownerId : actor.id,
      seenAt: seed.importedFrom ? null : dbNow,
      mode: tighter(seed.mode ?? "supervised", actor.project.leastMode),
      importedFrom: seed.importedFrom,
      status: seed.importedFrom ? "completed" : "running",
      ...detailColumns(id, seed.importedFrom ? "Unnamed agent" : actor.name, {}, seed),
    })
    .onConflictDoNothing()
    .returning();
  if (run) tx.record({ type: "run.created", by: actor, run, data: { mode: run.mode } });
  return run;
}

/** Imported runs, and those of an earlier version, have only the time of their last change. */
const lastSeen = sql`coalesce(${runs.seenAt}, ${runs.updatedAt})`;

export async function updateRun(
  tx: Tx & { actor?: Identity },
  run: RunRow,
  changes: PgUpdateSetSource<typeof runs> = {},
): Promise<RunRow> {
  return only(
    await tx.db
      .update(runs)
      .set({
        updatedAt: dbNow,
        seenAt: run.importedFrom ? null : tx.actor?.id === run.creatorId ? dbNow : lastSeen,
        ...changes,
      })
      .where(eq(runs.pk, run.pk))
      .returning(),
  );
}

export function requireRunning(run: RunRow): void {
  if (run.status === "running") return;
  const wayBack = run.status === "stopped" ? "Only a person can reopen it." : "PUT the run to reopen it.";
  throw new Problem("run_ended", `This run is ${run.status}. ${wayBack}`, { run_status: run.status });
}
