import { and, desc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { lookup, wanted } from "@/db/lookup";
import { calls, dbNow, type RunRow, recoveries, reviews, taskEpisodes } from "@/db/schema";
import type { Episode } from "@/lib/contract/recovery";
import { initialRecovery, type RecoveryState, type TaskState } from "@/lib/rules/recovery/state";

const selectWithTask = lookup((db) =>
  db
    .select({ place: wanted.place, shared: recoveries.state, task: taskEpisodes.state })
    .from(recoveries)
    .leftJoin(taskEpisodes, and(eq(taskEpisodes.runPk, wanted.pk), eq(taskEpisodes.taskId, wanted.name)))
    .where(eq(recoveries.runPk, wanted.pk))
    .limit(1),
);

/** A run's episodes, with the state of one task. */
export async function loadRecovery(db: Db, run: RunRow, taskId: string): Promise<RecoveryState> {
  const [row] = await selectWithTask(db, { pk: run.pk, name: taskId });
  const tasks: RecoveryState["tasks"] = row?.task ? [[taskId, row.task as TaskState]] : [];
  return { ...initialRecovery(), ...(row?.shared as object), tasks, onlyTask: taskId };
}

/** A run's episodes with the state of every task, oldest first, or of the `newest` few. */
export async function loadAllTasks(db: Db, run: RunRow, newest = Number.MAX_SAFE_INTEGER): Promise<RecoveryState> {
  const [row] = await db.select().from(recoveries).where(eq(recoveries.runPk, run.pk));
  const tasks = await db
    .select()
    .from(taskEpisodes)
    .where(eq(taskEpisodes.runPk, run.pk))
    .orderBy(desc(taskEpisodes.pk))
    .limit(newest);
  return {
    ...initialRecovery(),
    ...(row?.state as object),
    tasks: tasks.reverse().map(({ taskId, state }) => [taskId, state as TaskState]),
  };
}

export function toEpisode(run: RunRow, task: TaskState, awaitingDecision: boolean): Episode {
  return {
    id: `ep_${run.pk}_${task.generation}`,
    generation: task.generation,
    phase: awaitingDecision ? "awaiting_decision" : task.active ? "diagnosing" : "idle",
    failures: task.failures,
    stopped: task.stop !== undefined,
    stop_reason: task.stop ?? null,
  };
}

const isWaiting = and(sql`${reviews.status} = 'pending'`, gt(reviews.deadline, dbNow));

/** The calls of a run that wait for an answer, oldest first. */
export function selectWaitingCalls(db: Db, run: RunRow) {
  return db
    .select({ reviewId: reviews.id, taskId: calls.taskId, call_id: calls.id, tool: calls.tool, summary: calls.summary })
    .from(reviews)
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .where(and(eq(reviews.runPk, run.pk), isWaiting))
    .orderBy(reviews.pk);
}

const selectOneWaiting = lookup((db) =>
  db
    .select({ place: wanted.place })
    .from(reviews)
    .where(
      and(
        eq(reviews.runPk, wanted.pk),
        isWaiting,
        sql`(select task_id from ${calls} where ${calls.pk} = ${reviews.callPk}) = ${wanted.name}`,
      ),
    )
    .limit(1),
);

export const hasWaitingCall = async (db: Db, run: RunRow, taskId: string): Promise<boolean> =>
  (await selectOneWaiting(db, { pk: run.pk, name: taskId })).length > 0;
