import { type AnyColumn, and, eq, gte, inArray, type SQL, sql } from "drizzle-orm";
import { runs, usage } from "@/db/schema";
import { SPEND_LIMITS, type Spend } from "@/lib/contract/spend";
import { addSpent, NOTHING_SPENT, Totals } from "@/lib/rules/usage/totals";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { instant } from "@/lib/server/base/queries";
import { runUrl } from "@/lib/server/runs/read-runs";
import { DAY_MS, startOfPeriod } from "./period";
import { sliceRowsOf, slicesBy } from "./slices";

const sumOf = (column: AnyColumn) => sql`coalesce(sum(${column}), 0)`.mapWith(Number);

/** A row for each run, day and model without a price, and one for each run and day's other models. */
function readSums(ctx: Ctx, within: SQL | undefined) {
  return ctx.db
    .select({
      runPk: usage.runPk,
      agent: runs.agent,
      day: sql<string>`(${usage.recordedAt} at time zone 'UTC')::date`,
      unpriced: sql<string | null>`case when ${usage.costUsd} is null then ${usage.model} end`,
      input_tokens: sumOf(usage.inputTokens),
      output_tokens: sumOf(usage.outputTokens),
      known_cost_usd: sumOf(usage.costUsd),
    })
    .from(usage)
    .innerJoin(runs, eq(runs.pk, usage.runPk))
    .where(within)
    .groupBy(sql`1, 2, 3, 4`);
}

async function describeRuns(ctx: Ctx, byRun: Totals<number>): Promise<Spend["by_run"]> {
  const costly = new Map(byRun.mostCostly(SPEND_LIMITS.runs));
  const rows = await ctx.db
    .select({ pk: runs.pk, id: runs.id, title: runs.title, agent: runs.agent })
    .from(runs)
    .where(inArray(runs.pk, [...costly.keys()]));
  return [...costly].flatMap(([pk, spent]) => {
    // Retention may have removed it meanwhile.
    const run = rows.find((row) => row.pk === pk);
    return run ? { run_id: run.id, title: run.title, agent: run.agent, url: runUrl(ctx, run.id), ...spent } : [];
  });
}

export async function getSpend(ctx: Ctx, days: number, sliceRows = sliceRowsOf(ctx.db)): Promise<Spend> {
  requireRole(ctx.actor, "viewer");
  const since = startOfPeriod(days);
  const within = and(eq(usage.projectPk, ctx.actor.project.pk), gte(usage.recordedAt, instant(since)));
  const slices = slicesBy(usage.recordedAt, (unread) =>
    ctx.db
      .select({ end: usage.recordedAt })
      .from(usage)
      .where(and(within, unread))
      .orderBy(usage.recordedAt)
      .offset(sliceRows)
      .limit(1),
  );
  const dates = Array.from({ length: days }, (_, index) =>
    new Date(Date.parse(since) + index * DAY_MS).toISOString().slice(0, 10),
  );
  const byDay = new Totals(dates.map((day) => [day, NOTHING_SPENT]));
  const [byAgent, byRun, unpricedModels] = [new Totals<string>(), new Totals<number>(), new Set<string>()];
  for await (const slice of slices) {
    for (const { runPk, agent, day, unpriced, ...sums } of await readSums(ctx, and(within, slice))) {
      // An imported transcript can claim a time in the future.
      if (!byDay.has(day)) continue;
      const spent = { ...sums, cost_usd: unpriced === null ? sums.known_cost_usd : null };
      byDay.add(day, spent);
      byAgent.add(agent, spent);
      byRun.add(runPk, spent);
      if (unpriced !== null) unpricedModels.add(unpriced);
    }
  }
  return {
    since,
    total: { ...[...byDay.values()].reduce(addSpent), runs: byRun.size, agents: byAgent.size },
    by_day: [...byDay].map(([day, spent]) => ({ day, ...spent })),
    by_agent: byAgent.mostCostly(SPEND_LIMITS.agents).map(([agent, spent]) => ({ agent, ...spent })),
    by_run: await describeRuns(ctx, byRun),
    unpriced_models: [...unpricedModels].sort().slice(0, SPEND_LIMITS.models),
  };
}
