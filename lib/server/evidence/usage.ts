import { eq, type SQL, sql, sum } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type RunRow, usage } from "@/db/schema";
import type { ModelUsage, StepUsage } from "@/lib/contract/evidence";
import { costOf } from "@/lib/rules/usage/price";
import { oneLine } from "@/lib/text/plain";

const TOKEN_COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

function byModel(given: readonly ModelUsage[]): ModelUsage[] {
  const totals = new Map<string, ModelUsage>();
  for (const each of given) {
    const model = oneLine(each.model) || "unknown";
    const earlier = totals.get(model);
    const total = { ...each, model };
    for (const name of TOKEN_COUNTS) total[name] += earlier?.[name] ?? 0;
    totals.set(model, total);
  }
  return [...totals.values()];
}

/** Replaces what an attempt has spent, so that sending its totals twice counts them once. */
export async function storeUsage(
  db: Db,
  run: RunRow,
  attempt: { pk: number; startedAt: Date },
  given: readonly ModelUsage[],
): Promise<void> {
  await db.delete(usage).where(eq(usage.attemptPk, attempt.pk));
  const rows = byModel(given).map((spent) => ({
    ...{ projectPk: run.projectPk, runPk: run.pk, attemptPk: attempt.pk, model: spent.model },
    inputTokens: spent.input_tokens,
    outputTokens: spent.output_tokens,
    cacheReadTokens: spent.cache_read_tokens,
    cacheWriteTokens: spent.cache_write_tokens,
    costUsd: costOf(spent),
    recordedAt: run.importedFrom ? attempt.startedAt : undefined,
  }));
  if (rows.length > 0) await db.insert(usage).values(rows);
}

export async function loadUsage(db: Db, where: SQL, span: { from: Date; to: Date | null }): Promise<StepUsage | null> {
  const models = await db
    .select({
      model: usage.model,
      input_tokens: sum(usage.inputTokens).mapWith(Number),
      output_tokens: sum(usage.outputTokens).mapWith(Number),
      cost_usd: sql<number | null>`case when count(${usage.costUsd}) = count(*) then sum(${usage.costUsd}) end`,
    })
    .from(usage)
    .where(where)
    .groupBy(usage.model)
    .orderBy(usage.model);
  if (models.length === 0) return null;
  const total = (name: "input_tokens" | "output_tokens" | "cost_usd") =>
    models.reduce((all, each) => all + (each[name] ?? 0), 0);
  return {
    input_tokens: total("input_tokens"),
    output_tokens: total("output_tokens"),
    cost_usd: models.some(({ cost_usd }) => cost_usd === null) ? null : total("cost_usd"),
    models,
    seconds: span.to && Math.max(0, span.to.getTime() - span.from.getTime()) / 1_000,
  };
}
