import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { calls, grants, runs } from "@/db/schema";
import type { Ctx } from "@/lib/server/base/ctx";

const RECENT_RUNS = 200;
const RECENT_CALLS = 1_000;
const RECENT_GRANTS = 2_000;
const MAX_ARGS_BYTES = 64 * 1024;

/** Where many stored calls are classed again, the rare huge ones are left out. */
export const isSmallCall = sql`octet_length(${calls.args}) <= ${MAX_ARGS_BYTES}`;

export const selectRecentRuns = ({ db, actor }: Ctx) =>
  db
    .select({ pk: runs.pk, agent: runs.agent, details: runs.details })
    .from(runs)
    .where(eq(runs.projectPk, actor.project.pk))
    .orderBy(desc(runs.createdAt))
    .limit(RECENT_RUNS);

type RecentRun = Awaited<ReturnType<typeof selectRecentRuns>>[number];
type GrantRow = typeof grants.$inferSelect;
type Occasion = Pick<GrantRow, "runPk" | "taskId" | "taskScopeId" | "createdAt">;

const stoodAt = (grant: GrantRow, call: Occasion) =>
  grant.runPk === call.runPk &&
  (grant.wholeRun || (grant.taskId === call.taskId && grant.taskScopeId === call.taskScopeId)) &&
  grant.createdAt <= call.createdAt &&
  call.createdAt < (grant.endedAt ?? grant.expiresAt);

/** The project's latest calls, oldest first, each with its run and the grants that stood when it was made. */
export async function loadRecentCalls(ctx: Ctx) {
  const byPk = new Map((await selectRecentRuns(ctx)).map((run) => [run.pk, run]));
  const { runPk, tool, args, context, taskId, taskScopeId, createdAt } = calls;
  const recent = await ctx.db
    .select({ runPk, tool, args, context, taskId, taskScopeId, createdAt })
    .from(calls)
    .where(and(inArray(runPk, [...byPk.keys()]), isSmallCall))
    .orderBy(desc(calls.pk))
    .limit(RECENT_CALLS);
  const granted = await ctx.db
    .select()
    .from(grants)
    .where(inArray(grants.runPk, [...new Set(recent.map((call) => call.runPk))]))
    .orderBy(desc(grants.pk))
    .limit(RECENT_GRANTS);
  // A call draws on a grant without a limit first, and then on the oldest.
  granted.sort((a, b) => Number(a.maxUses !== null) - Number(b.maxUses !== null) || a.pk - b.pk);
  return recent.reverse().map((call) => ({
    ...call,
    run: byPk.get(call.runPk) as RecentRun,
    grants: granted
      .filter((grant) => stoodAt(grant, call))
      .map(({ id, scope, maxUses }) => ({ id, maxUses, scopeKey: scope.key })),
  }));
}
export type RecentCall = Awaited<ReturnType<typeof loadRecentCalls>>[number];
