import { setImmediate as letOthersRun } from "node:timers/promises";
import { and, eq, inArray, isNull, or, sql } from "drizzle-orm";
import { type AttemptRecord, attempts, type RunRow, usage } from "@/db/schema";
import type { Evidence, EvidenceSummary } from "@/lib/contract/evidence";
import { Problem } from "@/lib/contract/problem";
import { TRIGGERS } from "@/lib/contract/reviews";
import { gatherEvidence, summarise } from "@/lib/rules/evidence/gather";
import type { Actor } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { loadRecord } from "./load-record";
import { loadUsage } from "./usage";

/** One laptop's agent must not be able to read every colleague's code. */
export const mayReadEvidence = (actor: Actor, run: Pick<RunRow, "creatorId">): boolean =>
  actor.type === "person" || actor.id === run.creatorId;

export function requireEvidenceReader(actor: Actor, run: Pick<RunRow, "creatorId">): void {
  if (!mayReadEvidence(actor, run))
    throw new Problem("forbidden", "A key reads evidence only for the runs that it made.");
}

/** Whole and unbounded: pass it through `boundEvidence` for a page. `attemptPks` is as for `loadRecord`. */
export async function evidenceOfAttempt(
  ctx: Services,
  run: RunRow,
  attempt: AttemptRecord,
  attemptPks?: number[],
): Promise<Evidence> {
  const gathered = gatherEvidence(await loadRecord(ctx.db, run, attempt, { attemptPks }));
  const fired = [...gathered.triggers, ...(attempt.triggers ?? [])];
  return {
    ...gathered,
    triggers: TRIGGERS.filter((trigger) => fired.includes(trigger)),
    usage: await loadUsage(ctx.db, eq(usage.attemptPk, attempt.pk), {
      from: attempt.startedAt,
      to: attempt.reportedAt,
    }),
  };
}

/** For a query of attempts: something was observed of it. */
export const wasObserved = or(
  sql`${attempts.sightings} is not null`,
  sql`exists (select from calls c where c.attempt_pk = attempts.pk)`,
);

export const summaryOfNothing = (): EvidenceSummary => summarise(gatherEvidence({ calls: [] }));

/** A step that is under way, or that an earlier version stored, has no stored summary, and is worked out now. */
export async function summariesOf(
  ctx: Services,
  run: RunRow,
  attemptPks: number[],
): Promise<Map<number, EvidenceSummary>> {
  const rows = await ctx.db
    .select({
      pk: attempts.pk,
      summary: attempts.summary,
      needsWork: sql<boolean>`${and(isNull(attempts.summary), wasObserved)}`,
    })
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), inArray(attempts.pk, attemptPks)));
  const nothing = summaryOfNothing();
  const summaries = new Map(rows.map(({ pk, summary }) => [pk, summary ?? nothing]));
  for (const { pk } of rows.filter(({ needsWork }) => needsWork)) {
    for (const attempt of await ctx.db.select().from(attempts).where(eq(attempts.pk, pk)))
      summaries.set(pk, summarise(gatherEvidence(await loadRecord(ctx.db, run, attempt))));
    await letOthersRun();
  }
  return summaries;
}
