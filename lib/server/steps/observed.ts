import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { Db } from "@/db/database";
import { calls } from "@/db/schema";
import type { Observations } from "@/lib/rules/steps/reconcile";

/** What the calls that ran under an attempt show. */
export async function observationsOf(db: Db, attemptPk: number): Promise<Observations> {
  const ran = and(eq(calls.attemptPk, attemptPk), isNotNull(calls.success), eq(calls.interrupted, false));
  const tools = await db
    .selectDistinct({ tool: calls.tool, readOnly: calls.readOnlyTool })
    .from(calls)
    .where(ran)
    .limit(200);
  const [lastCheck] =
    tools.length === 0
      ? []
      : await db
          .select({ summary: calls.summary, success: calls.success })
          .from(calls)
          .where(and(ran, eq(calls.checks, true)))
          .orderBy(desc(calls.observedAt), desc(calls.pk))
          .limit(1);
  const unpermitted = tools.length > 0 && (await db.$count(calls, and(ran, eq(calls.unpermitted, true)))) > 0;
  return {
    tools,
    unpermitted,
    lastCheck: lastCheck ? { summary: lastCheck.summary, passed: lastCheck.success === true } : null,
  };
}
