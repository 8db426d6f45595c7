import { getTableColumns } from "drizzle-orm";
import { type Change, update } from "@/db/changes";
import { lookup, wanted } from "@/db/lookup";
import { dbNow, type RunRow, runs } from "@/db/schema";
import type { Ctx } from "@/lib/server/base/ctx";
import { execute, leaveBatch, type Plan, type PlanningTx } from "@/lib/server/base/executor";
import { createTurns } from "@/lib/server/base/turns";
import { isRun, lockRunForWriter, modeDue, requireWritable } from "./load";

// A run that is locked is skipped, so that one busy run holds up no batch, and batches cannot deadlock.
const lockIfFree = lookup((db) =>
  db
    .select({ place: wanted.place, ...getTableColumns(runs) })
    .from(runs)
    .where(isRun(wanted.pk, wanted.name))
    .limit(1)
    .for("no key update", { skipLocked: true }),
);

async function lock(tx: PlanningTx, id: string): Promise<RunRow> {
  const [run] = tx.shared ? await lockIfFree(tx.db, { pk: tx.actor.project.pk, name: id }) : [];
  if (run && run.mode === modeDue(tx.actor, run)) {
    requireWritable(tx.actor, run);
    return run;
  }
  leaveBatch(tx);
  return lockRunForWriter(tx, id);
}

// Each write must see the one before it, so a batch holds at most one for each run.
const inRunsTurn = createTurns(1);

type RunWrite<Facts, Reply> = {
  load(tx: PlanningTx, run: RunRow): Promise<Facts>;
  plan(facts: Facts): Plan<Reply>;
};

/** Locks the run, or creates it; loads the facts; and stores what the pure `plan` makes of them. */
export function writeToRun<Facts, Reply>(
  ctx: Ctx,
  runId: string,
  { load, plan }: RunWrite<Facts, Reply>,
): Promise<Reply> {
  return inRunsTurn(`${ctx.actor.project.pk} ${runId}`, () =>
    execute(ctx, { load: async (tx) => load(tx, await lock(tx, runId)), plan }),
  );
}

/** Notes that the run's agent is at work. */
export const touchRun = (
  run: RunRow,
  values: Partial<
    Pick<RunRow, "details" | "agent" | "stepCount" | "attemptCount" | "workedMs" | "workedUntil" | "usageAskedAt">
  > = {},
): Change => update(runs, run, { ...values, updatedAt: dbNow, seenAt: run.importedFrom ? null : dbNow });
