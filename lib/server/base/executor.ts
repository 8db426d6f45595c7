// The one path for agents' frequent writes. An operation loads its facts and returns a plan, and the executor stores
// the plans that arrive together in one transaction. It knows nothing of what they mean.

import { sql } from "drizzle-orm";
import { applyChanges, type Change } from "@/db/changes";
import { isDatabaseAway } from "@/db/database";
import { prepared } from "@/db/prepared";
import { isProblem } from "@/lib/contract/problem";
import { SYSTEM } from "./actor";
import { createBatcher } from "./batcher";
import type { Ctx } from "./ctx";
import { reportBackgroundError } from "./errors";
import { createFairShare } from "./fair-share";
import { type ActorTx, type NewEvent, type Tx, transact } from "./transaction";

/** Rows to change, and the events that say so. */
export type Writes = { changes?: Change[]; events?: NewEvent[] };

/** `finish` is for the rare write with more to do once its rows are stored, such as opening a review. */
export type Plan<Reply> = Writes & ({ reply: Reply } | { finish(tx: ActorTx): Promise<Reply> });

/** `shared` says that the writes of other callers are in the same transaction. */
export type PlanningTx = ActorTx & { shared: boolean };

/** Both may run more than once, and no two writes that run at once may change the same rows. */
export type Write<Facts, Reply> = {
  load(tx: PlanningTx): Promise<Facts>;
  /** Pure, and so the place for work whose cost depends on the caller's input. */
  plan(facts: Facts): Plan<Reply>;
};

class NeedsOwnTransaction extends Error {}
class MustRest extends Error {}

const fairShare = createFairShare();

/** Call before anything that may wait for a lock, takes long or writes. In a batch, the write then starts again alone. */
export function leaveBatch(tx: PlanningTx): void {
  if (tx.shared) throw new NeedsOwnTransaction();
}

/** Stores now what the rest of the transaction will read. */
export async function store(tx: Tx, { changes = [], events = [] }: Writes): Promise<void> {
  for (const event of events) tx.record(event);
  if (changes.length > 0) await applyChanges(tx.db, changes);
}

/** For a plan that finds that it needs further facts. They are loaded outside any batch, so `load` may wait for a lock. */
export const planAfter = <Facts, Reply>(
  load: (tx: ActorTx) => Promise<Facts>,
  planWith: (facts: Facts) => Plan<Reply>,
): Plan<Reply> => ({
  async finish(tx) {
    const facts = await load(tx);
    const plan = fairShare.charge(tx.actor.id, () => planWith(facts));
    await store(tx, plan);
    return "finish" in plan ? plan.finish(tx) : plan.reply;
  },
});

// A prepared plan that was made while a table was small would go on scanning it as it grows. A scan that cannot be
// avoided then looks so costly that Postgres would compile it to machine code, which takes far longer than the scan.
const avoidScans = prepared((db) =>
  db
    .select({ off: sql`set_config('enable_seqscan', 'off', true) || set_config('jit', 'off', true)` })
    .from(sql`(select) once`),
);

async function carryOut<Facts, Reply>(tx: PlanningTx, write: Write<Facts, Reply>): Promise<Reply> {
  tx.actsFor(tx.actor);
  const facts = await write.load(tx);
  if (fairShare.isResting(tx.actor.id)) throw new MustRest();
  const plan = fairShare.charge(tx.actor.id, () => write.plan(facts));
  if ("finish" in plan) {
    leaveBatch(tx);
    await store(tx, plan);
    return plan.finish(tx);
  }
  for (const event of plan.events ?? []) tx.record(event);
  tx.changeAtEnd(plan.changes ?? []);
  return plan.reply;
}

type Job = { ctx: Ctx; write: Write<unknown, unknown> };
type Outcome = { reply: unknown } | { refusal: unknown } | "alone";

async function carryOutShared(tx: Tx, { ctx, write }: Job): Promise<Outcome> {
  try {
    return { reply: await carryOut({ ...tx, actor: ctx.actor, shared: true }, write) };
  } catch (error) {
    if (error instanceof NeedsOwnTransaction || error instanceof MustRest) return "alone";
    if (isProblem(error)) return { refusal: error };
    throw error;
  }
}

const joinBatch = createBatcher(async (ctx, jobs: Job[]): Promise<Outcome[]> => {
  try {
    return await transact({ ...ctx, actor: SYSTEM }, async (tx) => {
      const [, ...outcomes] = await Promise.all([avoidScans(tx.db), ...jobs.map((job) => carryOutShared(tx, job))]);
      return outcomes;
    });
  } catch (error) {
    if (isDatabaseAway(error)) throw error;
    // A Problem here says that one caller's access has changed. Alone, only the write at fault fails.
    if (!isProblem(error)) reportBackgroundError(ctx, error);
    return jobs.map(() => "alone");
  }
});

async function executeAlone<Facts, Reply>(ctx: Ctx, write: Write<Facts, Reply>): Promise<Reply> {
  for (;;) {
    // Outside the transaction, so that a resting caller holds no lock and no connection.
    await fairShare.rest(ctx.actor.id);
    try {
      return await transact(ctx, async (tx) => {
        const [, reply] = await Promise.all([avoidScans(tx.db), carryOut({ ...tx, shared: false }, write)]);
        return reply;
      });
    } catch (error) {
      if (!(error instanceof MustRest)) throw error;
    }
  }
}

/** Resolves after the commit. */
export async function execute<Facts, Reply>(ctx: Ctx, write: Write<Facts, Reply>): Promise<Reply> {
  if (ctx.isBulky) return executeAlone(ctx, write);
  await fairShare.rest(ctx.actor.id);
  const outcome = await joinBatch(ctx, { ctx, write });
  if (outcome === "alone") return executeAlone(ctx, write);
  if ("refusal" in outcome) throw outcome.refusal;
  return outcome.reply as Reply;
}
