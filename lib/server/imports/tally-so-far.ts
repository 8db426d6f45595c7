import { setImmediate as letOthersRun } from "node:timers/promises";
import { and, desc, eq, isNull } from "drizzle-orm";
import { calls, type RunRow } from "@/db/schema";
import { kindOfName } from "@/lib/rules/calls/tool-kinds";
import { Tally } from "@/lib/rules/policy/tally";
import { namesTool } from "@/lib/rules/policy/tool-twins";
import { assess } from "@/lib/rules/recovery/assess";
import { isAnyOf } from "@/lib/server/base/queries";
import type { ActorTx } from "@/lib/server/base/transaction";
import { contextOf } from "@/lib/server/calls/record";
import { isSmallCall } from "@/lib/server/policy/recent-calls";

const MAX_EARLIER_CALLS = 1_000;

/** What a run's earlier batches used of the project's limits. History is counted apart, and takes nothing from live runs. */
export async function tallySoFar(tx: ActorTx, run: RunRow): Promise<Tally> {
  const tally = new Tally();
  const { rules } = tx.actor.project.policy;
  const limited = rules.filter(({ limit }) => limit);
  if (limited.length === 0) return tally;

  const passed = and(eq(calls.runPk, run.pk), isNull(calls.wouldBe), eq(calls.erased, false), isSmallCall);
  const tools = (await tx.db.selectDistinct({ tool: calls.tool }).from(calls).where(passed))
    .map(({ tool }) => tool)
    .filter((tool) => limited.some((rule) => namesTool(rule, tool, kindOfName(tool))));
  const earlier = await tx.db
    .select({ tool: calls.tool, args: calls.args, context: calls.context, at: calls.observedAt })
    .from(calls)
    .where(and(passed, isAnyOf(calls.tool, tools)))
    .orderBy(desc(calls.pk))
    .limit(MAX_EARLIER_CALLS);
  for (const { tool, args, context, at } of earlier.reverse()) {
    tally.count(assess({ tool, args }, contextOf(tx, run, context, limited)).weigh(), at ?? undefined);
    await letOthersRun();
  }
  return tally;
}
