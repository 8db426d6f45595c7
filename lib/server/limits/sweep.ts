import { and, eq, lte, sql } from "drizzle-orm";
import { limitUses, projects, statementTime } from "@/db/schema";
import type { Rule } from "@/lib/contract/policy";
import type { Services } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { transact } from "@/lib/server/base/transaction";
import { ruleDigestOf } from "./digests";

const isDue = lte(limitUses.sweepAt, statementTime);

/** By a rule's digest, the longest window in which its uses count today. */
function windowsOf(ctx: Services, rules: readonly Rule[]): Map<string, number> {
  const windows = new Map<string, number>();
  for (const rule of rules) {
    if (!rule.limit) continue;
    const digest = ruleDigestOf(ctx, rule);
    windows.set(digest, Math.max(windows.get(digest) ?? 0, rule.limit.window_seconds));
  }
  return windows;
}

async function sweepProject(ctx: Services, projectPk: number): Promise<void> {
  await transact(ctx, async (tx) => {
    // Two replicas that swept together could deadlock.
    await lockName(tx, `sweeping the limits of ${projectPk}`);
    const [project] = await tx.db.select({ policy: projects.policy }).from(projects).where(eq(projects.pk, projectPk));
    const windows = JSON.stringify(Object.fromEntries(windowsOf(tx, project?.policy.rules ?? [])));
    const seconds = sql`coalesce((${windows}::text::jsonb ->> ${limitUses.ruleDigest})::int, 0)`;
    const windowEnd = sql`${limitUses.createdAt} + make_interval(secs => ${seconds})`;
    const due = and(eq(limitUses.projectPk, projectPk), isDue);
    await tx.db.delete(limitUses).where(and(due, lte(windowEnd, statementTime)));
    await tx.db.update(limitUses).set({ sweepAt: windowEnd }).where(due);
  });
}

/** Removes the uses that have left their window. */
export async function sweepLimitUses(ctx: Services): Promise<void> {
  const due = await ctx.db.selectDistinct({ projectPk: limitUses.projectPk }).from(limitUses).where(isDue);
  for (const { projectPk } of due) await sweepProject(ctx, projectPk);
}
