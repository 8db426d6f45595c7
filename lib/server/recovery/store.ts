import { and, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { calls, counters, type RunRow, recoveries, reviews } from "@/db/schema";
import type { Counter, Episode } from "@/lib/contract/recovery";
import { Recovery, type RecoveryState } from "@/lib/rules/recovery/state";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";
import { stringifyExact } from "@/lib/text/json";

export async function loadRecovery(db: Db, run: RunRow): Promise<Recovery> {
  const [row] = await db.select().from(recoveries).where(eq(recoveries.runPk, run.pk));
  return new Recovery(row?.state as RecoveryState | undefined);
}

/** Lets `work` change a run's episodes, and stores what came of it. The caller holds the run's lock. */
export async function withRecovery<Result>(
  tx: Tx,
  by: Identity,
  run: RunRow,
  work: (recovery: Recovery) => Result | Promise<Result>,
): Promise<Result> {
  const recovery = await loadRecovery(tx.db, run);
  const before = stringifyExact(recovery.state);
  const result = await work(recovery);
  const { state, happenings } = recovery;
  if (stringifyExact(state) !== before) {
    await tx.db
      .insert(recoveries)
      .values({ runPk: run.pk, state })
      .onConflictDoUpdate({ target: recoveries.runPk, set: { state } });
  }
  // History is played through the rules to be shown, and counts for nothing.
  if (run.importedFrom) return result;

  await addToCounters(
    tx,
    run,
    happenings.flatMap((each) => (each.type === "count" ? [[each.counter, 1] as const] : [])),
  );
  for (const happening of happenings) {
    if (happening.type === "stopped") {
      tx.record({
        type: "episode.stopped",
        by: SYSTEM,
        run,
        data: { reason: happening.reason, task_id: happening.taskId },
      });
      await setUnansweredOutcome(tx, run, happening.taskId, "stop");
    } else if (happening.type === "rotated") {
      const { cause, taskId, generation } = happening;
      tx.record({
        type: cause === "user_message" ? "episode.prompted" : "episode.started",
        by,
        run,
        data: { cause, task_id: taskId, generation },
      });
      await setUnansweredOutcome(tx, run, taskId, "revise");
    }
  }
  return result;
}

/** Silence on a tool card means "try another way", unless the episode has stopped. */
async function setUnansweredOutcome(
  tx: Tx,
  run: RunRow,
  taskId: string | undefined,
  unansweredOutcome: "stop" | "revise",
): Promise<void> {
  const ofTask = tx.db
    .select({ pk: calls.pk })
    .from(calls)
    .where(and(eq(calls.pk, reviews.callPk), taskId === undefined ? undefined : eq(calls.taskId, taskId)));
  await tx.db
    .update(reviews)
    .set({ unansweredOutcome })
    .where(
      and(
        eq(reviews.runPk, run.pk),
        eq(reviews.status, "pending"),
        inArray(reviews.kind, ["tool", "recovery"]),
        inArray(reviews.callPk, ofTask),
      ),
    );
}

export async function addToCounters(tx: Tx, run: RunRow, amounts: (readonly [Counter, number])[]): Promise<void> {
  const totals = new Map<Counter, number>();
  for (const [name, amount] of amounts) totals.set(name, (totals.get(name) ?? 0) + amount);
  if (totals.size === 0) return;
  await tx.db
    .insert(counters)
    .values([...totals].map(([name, value]) => ({ projectPk: run.projectPk, runPk: run.pk, name, value })))
    .onConflictDoUpdate({
      target: [counters.runPk, counters.day, counters.name],
      set: { value: sql`${counters.value} + excluded.value` },
    });
}

export function toEpisode(run: RunRow, task: ReturnType<Recovery["task"]>, awaitingDecision: boolean): Episode {
  return {
    id: `ep_${run.pk}_${task.generation}`,
    generation: task.generation,
    phase: awaitingDecision ? "awaiting_decision" : task.active ? "diagnosing" : "idle",
    failures: task.failures,
    stopped: task.stop !== undefined,
    stop_reason: task.stop ?? null,
  };
}

/** The calls of a run that wait for an answer, oldest first. */
export function selectWaitingCalls(db: Db, run: RunRow) {
  return db
    .select({ reviewId: reviews.id, taskId: calls.taskId, call_id: calls.id, tool: calls.tool, summary: calls.summary })
    .from(reviews)
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .where(and(eq(reviews.runPk, run.pk), eq(reviews.status, "pending"), sql`${reviews.deadline} > clock_timestamp()`))
    .orderBy(reviews.pk);
}
