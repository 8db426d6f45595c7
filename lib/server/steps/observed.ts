import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { Db } from "@/db/database";
import { lookup, wanted } from "@/db/lookup";
import { calls } from "@/db/schema";

const hasRun = and(isNotNull(calls.success), eq(calls.interrupted, false));

const selectTools = lookup((db) =>
  db
    .selectDistinct({ place: wanted.place, tool: calls.tool, readOnly: calls.readOnlyTool })
    .from(calls)
    .where(and(eq(calls.attemptPk, wanted.pk), hasRun))
    .limit(200),
);

export const toolsThatRan = (db: Db, attemptPk: number) => selectTools(db, { pk: attemptPk });

/** What the calls that ran under an attempt show. */
export async function observationsOf(db: Db, attemptPk: number) {
  const ran = and(eq(calls.attemptPk, attemptPk), hasRun);
  const tools = await selectTools(db, { pk: attemptPk });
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
