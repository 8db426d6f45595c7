import { and, eq } from "drizzle-orm";
import { calls, reviews } from "@/db/schema";
import type { RunStanding, WithOfflineNews } from "@/lib/contract/offline";
import { tasksWithFailures } from "@/lib/rules/offline/episodes";
import type { Ctx } from "@/lib/server/base/ctx";
import { loadAllTasks } from "@/lib/server/recovery/load";
import { findRun } from "@/lib/server/runs/load";
import { getOfflinePolicy } from "./terms";

const MAX_TASKS = 200;

async function loadStanding(ctx: Ctx, runId: string): Promise<RunStanding> {
  const run = await findRun(ctx, runId);
  // Cards first: one that is refused meanwhile is then among the refusals.
  const waiting = await ctx.db
    .select({ kind: reviews.kind, fingerprint: calls.fingerprint })
    .from(reviews)
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .where(and(eq(reviews.runPk, run.pk), eq(reviews.status, "pending")));
  const episodes = await loadAllTasks(ctx.db, run, MAX_TASKS + 1);
  const ended = run.status === "running" ? "running" : "ended";
  return {
    status: run.status === "stopped" ? "stopped" : run.paused ? "paused" : ended,
    mode: run.mode,
    agent: run.agent,
    workspace: run.details.workspace,
    checkout: run.details.checkout,
    contested: [
      ...Object.keys({ ...episodes.refusals, ...episodes.questions }),
      ...waiting.map(({ fingerprint }) => fingerprint),
    ],
    reads_only: waiting.some(({ kind }) => kind === "recovery") || episodes.tasks.length > MAX_TASKS,
    tasks: tasksWithFailures(episodes),
  };
}

/** Adds how the run stands after a write. In a project on `deny` it costs no statement. */
export async function withOfflineNews<Reply extends object>(
  ctx: Ctx,
  runId: string,
  write: Promise<Reply>,
): Promise<Reply & WithOfflineNews> {
  const reply = await write;
  const { policy } = getOfflinePolicy(ctx);
  return policy ? { ...reply, offline: { stamp: policy.stamp, run: await loadStanding(ctx, runId) } } : reply;
}
