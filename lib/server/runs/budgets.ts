import { count, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { dbNow, type RunRow, runs, usage } from "@/db/schema";
import type { Budgets, RunBudget } from "@/lib/contract/budgets";
import { standingOf } from "@/lib/rules/budgets/standing";
import { only } from "@/lib/server/base/queries";
import { loadWorkedMs } from "./working-time";

export type BudgetFacts = {
  standing: RunBudget[];
  /** The sum of working time, for the agent's write to store. */
  worked?: Pick<RunRow, "workedMs" | "workedUntil">;
};

/** How a run stands against its project's budgets. Without any, it costs no statement. */
export async function loadBudgets(db: Db, run: RunRow, budgets: Budgets | undefined): Promise<BudgetFacts> {
  if (!budgets || run.importedFrom) return { standing: [] };
  const { now, rows, priced, usd, tokens } = only(
    await db
      .select({
        now: sql`${dbNow}`.mapWith(runs.createdAt),
        rows: count(),
        priced: count(usage.costUsd),
        usd: sql`coalesce(sum(${usage.costUsd}), 0)`.mapWith(Number),
        tokens: sql`coalesce(sum(${usage.inputTokens} + ${usage.outputTokens}), 0)`.mapWith(Number),
      })
      .from(usage)
      .where(eq(usage.runPk, run.pk)),
  );
  const worked = budgets.run_minutes ? { workedMs: await loadWorkedMs(db, run, now), workedUntil: now } : undefined;
  const noSteps = run.attemptCount === 0 ? "no_steps" : undefined;
  const noUsage = noSteps ?? (rows === 0 ? "no_usage" : undefined);
  const standing = standingOf(budgets, run.extendedBudgets, {
    run_usd: { spent: usd, gap: noUsage ?? (priced < rows ? "unknown_price" : undefined) },
    run_tokens: { spent: tokens, gap: noUsage },
    run_minutes: { spent: (worked?.workedMs ?? 0) / 60_000, gap: noSteps },
  });
  return { standing, worked };
}

const USAGE_EVERY_MS = 60_000;

/** Whether to ask the run's agent for its usage. The server keeps the time, so that a hook's other calls read no file. */
export function isUsageDue(run: RunRow, budgets: Budgets | undefined, now: Date): boolean {
  if (!(budgets?.run_usd || budgets?.run_tokens) || run.attemptCount === 0) return false;
  return now.getTime() - (run.usageAskedAt?.getTime() ?? 0) >= USAGE_EVERY_MS;
}
