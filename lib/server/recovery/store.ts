import { and, eq, inArray } from "drizzle-orm";
import { type Change, insert } from "@/db/changes";
import { calls, counters, type RunRow, recoveries, reviews, taskEpisodes } from "@/db/schema";
import type { Counter } from "@/lib/contract/recovery";
import { type Happening, Recovery, type RecoveryState } from "@/lib/rules/recovery/state";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import { store, type Writes } from "@/lib/server/base/executor";
import type { NewEvent, Tx } from "@/lib/server/base/transaction";
import { stringifyExact } from "@/lib/text/json";
import { loadAllTasks, loadRecovery } from "./load";

type EpisodeChange = Exclude<Happening, { type: "count" }>;

const sharedPart = ({ generation, baseGeneration, refusals, questions }: RecoveryState) => ({
  generation,
  baseGeneration,
  refusals,
  questions,
});
const differ = (before: unknown, after: unknown) => stringifyExact(before) !== stringifyExact(after);

function changedRows({ pk: runPk }: RunRow, before: RecoveryState, after: RecoveryState): Change[] {
  const stored = new Map(before.tasks);
  const rows = after.tasks
    .filter(([taskId, state]) => differ(stored.get(taskId), state))
    .map(([taskId, state]) => insert(taskEpisodes, { runPk, taskId, state }, { key: ["runPk", "taskId"] }));
  // A task is found through the shared row, so that row must be there with the first task.
  const sharedChanged = (rows.length > 0 && stored.size === 0) || differ(sharedPart(before), sharedPart(after));
  return sharedChanged ? [...rows, insert(recoveries, { runPk, state: sharedPart(after) }, { key: ["runPk"] })] : rows;
}

function toEvent(by: Identity, run: RunRow, change: EpisodeChange): NewEvent {
  if (change.type === "stopped")
    return { type: "episode.stopped", by: SYSTEM, run, data: { reason: change.reason, task_id: change.taskId } };
  const { cause, taskId, generation } = change;
  const type = cause === "user_message" ? "episode.prompted" : "episode.started";
  return { type, by, run, data: { cause, task_id: taskId, generation } };
}

/** What to store of all that happened in `recovery` since it was made from `before`. Pass `episodeChanges` to `alignWaitingCards`. */
export function recoveryWrites(
  { by, run }: { by: Identity; run: RunRow },
  before: RecoveryState,
  recovery: Recovery,
): Required<Writes> & { episodeChanges: EpisodeChange[] } {
  // An imported run passes through the rules only to be shown, so it changes no counter.
  const happenings = run.importedFrom ? [] : recovery.happenings;
  const counted = happenings.flatMap((each) => (each.type === "count" ? [[each.counter, 1] as const] : []));
  const episodeChanges = happenings.filter((each) => each.type !== "count");
  return {
    changes: [...changedRows(run, before, recovery.state), ...addToCounters(run, counted)],
    events: episodeChanges.map((change) => toEvent(by, run, change)),
    episodeChanges,
  };
}

/** Silence on a tool card means "try another way", unless the card's episode has stopped. */
export async function alignWaitingCards(tx: Tx, run: RunRow, episodeChanges: EpisodeChange[]): Promise<void> {
  for (const { type, taskId } of episodeChanges) {
    const ofTask = tx.db
      .select({ pk: calls.pk })
      .from(calls)
      .where(and(eq(calls.pk, reviews.callPk), taskId === undefined ? undefined : eq(calls.taskId, taskId)));
    await tx.db
      .update(reviews)
      .set({ unansweredOutcome: type === "stopped" ? "stop" : "revise" })
      .where(
        and(
          eq(reviews.runPk, run.pk),
          eq(reviews.status, "pending"),
          inArray(reviews.kind, ["tool", "recovery"]),
          inArray(reviews.callPk, ofTask),
        ),
      );
  }
}

/** Lets `work` change the episodes of one task, or without `taskId` of all, and stores the result. The caller holds the run's lock. */
export async function withRecovery<Result>(
  tx: Tx,
  { by, run, taskId }: { by: Identity; run: RunRow; taskId?: string },
  work: (recovery: Recovery) => Result | Promise<Result>,
): Promise<Result> {
  const before = await (taskId === undefined ? loadAllTasks(tx.db, run) : loadRecovery(tx.db, run, taskId));
  const recovery = new Recovery(before);
  const result = await work(recovery);
  const writes = recoveryWrites({ by, run }, before, recovery);
  await store(tx, writes);
  await alignWaitingCards(tx, run, writes.episodeChanges);
  return result;
}

export function addToCounters(run: RunRow, amounts: readonly (readonly [Counter, number])[]): Change[] {
  const totals = new Map<Counter, number>();
  for (const [name, amount] of amounts) totals.set(name, (totals.get(name) ?? 0) + amount);
  return [...totals].map(([name, value]) =>
    insert(
      counters,
      { projectPk: run.projectPk, runPk: run.pk, name, value },
      { key: ["runPk", "day", "name"], add: ["value"] },
    ),
  );
}
