import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, inArray } from "drizzle-orm";
import type { Db } from "@/db/database";
import { calls, grants, reviews, runs } from "@/db/schema";
import type { Grant } from "@/lib/contract/grants";
import type { Rule } from "@/lib/contract/policy";
import { assess } from "@/lib/rules/recovery/assess";
import type { Services } from "@/lib/server/base/ctx";
import { contextOf } from "@/lib/server/calls/record";
import { isSmallCall } from "./recent-calls";

/** By a grant's id, the effect of a rule that applies to the call for which it was made. */
export async function findOverruled(ctx: Services, db: Db, grantIds: string[], rules: readonly Rule[]) {
  const overruled = new Map<string, Grant["overruled_by"]>();
  if (grantIds.length === 0 || rules.every(({ effect }) => effect === "allow")) return overruled;
  const granted = await db
    .select({
      id: grants.id,
      scope: grants.scope,
      tool: calls.tool,
      args: calls.args,
      context: calls.context,
      run: { agent: runs.agent, details: runs.details },
    })
    .from(grants)
    .innerJoin(reviews, eq(reviews.id, grants.reviewId))
    .innerJoin(calls, eq(calls.pk, reviews.callPk))
    .innerJoin(runs, eq(runs.pk, grants.runPk))
    .where(and(inArray(grants.id, grantIds), isSmallCall));
  for (const { id, scope, tool, args, context, run } of granted) {
    const { overruling } = assess({ ...context, tool, args }, contextOf(ctx, run, context, rules));
    overruled.set(id, overruling(scope.key) ?? null);
    // This gives agents' requests a turn, since they share the process.
    await nextTurn();
  }
  return overruled;
}
