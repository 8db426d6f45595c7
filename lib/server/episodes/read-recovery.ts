import { and, eq, gte, sum } from "drizzle-orm";
import { counters } from "@/db/schema";
import { COUNTERS, type Counters, type PersistedRecovery, type RecoveryView } from "@/lib/contract/recovery";
import { Recovery } from "@/lib/rules/recovery/state";
import type { Ctx } from "@/lib/server/base/ctx";
import { loadAllTasks, selectWaitingCalls, toEpisode } from "@/lib/server/recovery/load";
import { findRun } from "@/lib/server/runs/load";

export async function getRecovery(ctx: Ctx, runId: string): Promise<RecoveryView> {
  const { db } = ctx;
  const run = await findRun(ctx, runId);
  const [recovery, waiting] = await Promise.all([loadAllTasks(db, run), selectWaitingCalls(db, run)]);
  const tasks = new Recovery(recovery).state.tasks.map(([id, task]) => {
    const pending = waiting.find(({ taskId }) => taskId === id);
    const episode = toEpisode(run, task, pending !== undefined);
    const view: RecoveryView["tasks"][string] = {
      phase: episode.phase,
      failure: (task.active && task.failure) || null,
      last_failure: task.failure ?? null,
      pending: pending ? { call_id: pending.call_id, tool: pending.tool, summary: pending.summary } : null,
      approval_id: pending?.reviewId ?? null,
      consecutive_fails: task.failures,
      review_blocks: task.rejects,
      tail_injected: task.guided,
      episode_id: episode.id,
      episode_stopped: episode.stopped,
      stop_reason: episode.stop_reason,
    };
    return [id, view];
  });
  return { tasks: Object.fromEntries(tasks) };
}

/** The form of a recovery file: evidence only, with nothing that could lock a restarted agent out. */
export async function getPersistedRecovery(ctx: Ctx, runId: string): Promise<PersistedRecovery> {
  const recovery = await loadAllTasks(ctx.db, await findRun(ctx, runId));
  const tasks = recovery.tasks.flatMap(([id, { failure }]) => {
    if (!failure) return [];
    const task_scope_id = failure.task_scope_id?.startsWith("goal:") ? failure.task_scope_id : undefined;
    const diagnosis_notes = failure.diagnosis_notes.length > 0 ? failure.diagnosis_notes : undefined;
    return [[id, { phase: "idle" as const, last_failure: { ...failure, task_scope_id, diagnosis_notes } }] as const];
  });
  return tasks.length > 0 ? { tasks: Object.fromEntries(tasks) } : {};
}

export async function getCounters(ctx: Ctx, since?: string): Promise<Counters> {
  const rows = await ctx.db
    .select({ name: counters.name, total: sum(counters.value).mapWith(Number) })
    .from(counters)
    .where(and(eq(counters.projectPk, ctx.actor.project.pk), since ? gte(counters.day, since.slice(0, 10)) : undefined))
    .groupBy(counters.name);
  return Object.fromEntries(
    COUNTERS.map((counter) => [counter, rows.find(({ name }) => name === counter)?.total ?? 0]),
  ) as Counters;
}
