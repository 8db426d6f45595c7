import { sql } from "drizzle-orm";
import { updateMany } from "@/db/bulk";
import { isDatabaseAway } from "@/db/database";
import { prepared } from "@/db/prepared";
import { type RunRow, runs } from "@/db/schema";
import { isProblem } from "@/lib/contract/problem";
import { tighter } from "@/lib/rules/modes";
import type { Actor } from "@/lib/server/base/actor";
import { createBatcher } from "@/lib/server/base/batcher";
import type { Ctx } from "@/lib/server/base/ctx";
import { reportBackgroundError } from "@/lib/server/base/errors";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { isRun } from "./load";

// Nearly every write of an agent's is new, and needs nobody. Those share one transaction with others that arrive at
// the same time. A lane never refuses anything: what is not plainly routine goes on to the full operation.

export type Routine<Input> = { actor: Actor; run: RunRow; input: Input };

type Request<Input> = { actor: Actor; runId: string; input: Input };

/** Writes the routine ones, and answers `undefined` for the rest. It may change the counts in `run`. */
type Write<Input, Result> = (tx: Tx, batch: Routine<Input>[]) => Promise<(Result | undefined)[]>;

/** A table of keys and names, given as JSON in the placeholder `pairs`. */
export const givenPairs = sql`(select (pair->>0)::bigint as key, pair->>1 as name from json_array_elements(${sql.placeholder("pairs")}::text::json) pair)`;

export const pairKey = (key: number, name: string) => `${key} ${name}`;

// A run that is locked is skipped, so that one busy run holds up no batch, and batches cannot deadlock.
const lockRuns = prepared((db) => {
  const named = db
    .select()
    .from(runs)
    .where(isRun(sql`given.key`, sql`given.name`))
    .for("no key update", { skipLocked: true })
    .as("named");
  // A prepared plan that was made while a table was small would go on scanning it as it grows.
  const noScans = sql`set_config('enable_seqscan', 'off', true) is not null`;
  return db.select().from(sql`${givenPairs} given`).innerJoinLateral(named, noScans);
});

const takesRoutineWrites = (actor: Actor, run: RunRow) =>
  run.ownerId === actor.id &&
  run.status === "running" &&
  !run.importedFrom &&
  run.mode === tighter(run.mode, actor.project.leastMode);

/** `identity` names what an input writes. Of two with the same in one run, the second may be a retry, and so is not routine. */
export function routineLane<Input, Result>(identity: (input: Input) => string, write: Write<Input, Result>) {
  async function writeBatch(tx: Tx, requests: Request<Input>[]): Promise<(Result | undefined)[]> {
    const pairs = JSON.stringify(requests.map(({ actor, runId }) => [actor.project.pk, runId]));
    const locked = new Map(
      (await lockRuns(tx.db, { pairs })).map(({ named: run }) => [pairKey(run.projectPk, run.id), run]),
    );
    const batch = new Map<string, Routine<Input> & { place: number }>();
    for (const [place, { actor, runId, input }] of requests.entries()) {
      const run = locked.get(pairKey(actor.project.pk, runId));
      const key = run && takesRoutineWrites(actor, run) && pairKey(run.pk, identity(input));
      if (run && key && !batch.has(key)) batch.set(key, { actor, run, input, place });
    }

    const items = [...batch.values()];
    const written = items.length > 0 ? await write(tx, items) : [];
    const results = requests.map((): Result | undefined => undefined);
    for (const [index, { place }] of items.entries()) results[place] = written[index];
    const changed = new Set(items.filter((_, index) => written[index]).map(({ run }) => run));
    tx.writeAtEnd(
      updateMany(
        runs,
        [...changed].map(({ pk, stepCount, attemptCount }) => ({ pk, stepCount, attemptCount })),
        "updatedAt",
      ),
    );
    return results;
  }

  const enqueue = createBatcher((ctx, requests: Request<Input>[]) =>
    transact(ctx, (tx) => writeBatch(tx, requests)).catch((error) => {
      if (isDatabaseAway(error)) throw error;
      if (!isProblem(error)) reportBackgroundError(ctx, error);
      // Each is tried alone, so that only the one at fault fails.
      return requests.map(() => undefined);
    }),
  );
  return (ctx: Ctx, runId: string, input: Input) =>
    ctx.actor.type === "agent" ? enqueue(ctx, { actor: ctx.actor, runId, input }) : undefined;
}
