import { setImmediate as letOthersRun } from "node:timers/promises";
import { and, desc, eq, isNull, or, sql } from "drizzle-orm";
import { attempts, calls, usage } from "@/db/schema";
import type { Evidence } from "@/lib/contract/evidence";
import { TRIGGERS } from "@/lib/contract/reviews";
import { gatherEvidence, mergeFiles, NOTHING_OBSERVED } from "@/lib/rules/evidence/gather";
import type { Ctx } from "@/lib/server/base/ctx";
import { findRun } from "@/lib/server/runs/load";
import { loadCalls } from "./load-calls";
import { toRecord } from "./load-record";
import { evidenceOfAttempt, requireEvidenceReader, wasObserved } from "./of-attempt";
import { loadUsage } from "./usage";

const MAX_ATTEMPTS = 500;
const MAX_DIFF_CHARACTERS = 32_000_000;

type Part = Omit<Evidence, "usage">;

const diffCharacters = ({ files }: Part) => files.reduce((all, { diff }) => all + (diff?.length ?? 0), 0);

/** The evidence of every attempt, in order, after that of the calls outside any step. */
export async function evidenceOfRun(ctx: Ctx, runId: string): Promise<Evidence> {
  const run = await findRun(ctx, runId);
  requireEvidenceReader(ctx.actor, run);
  const newestFirst = await ctx.db
    .select({ pk: attempts.pk })
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), or(wasObserved, sql`${attempts.flagged}`)))
    .orderBy(desc(attempts.position))
    .limit(MAX_ATTEMPTS + 1);

  const parts: Part[] = [];
  const stepsWithTree = new Set<string>();
  let characters = 0;
  for (const { pk } of newestFirst.slice(0, MAX_ATTEMPTS)) {
    const [attempt] = await ctx.db.select().from(attempts).where(eq(attempts.pk, pk));
    if (!attempt || characters > MAX_DIFF_CHARACTERS) break;
    const part = await evidenceOfAttempt(ctx, run, attempt, [pk]);
    // A tree is compared with the start of its step, and so includes what earlier attempts changed.
    parts.unshift(stepsWithTree.has(attempt.stepId) ? { ...part, files: [] } : part);
    if (part.files.some(({ source }) => source === "tree")) stepsWithTree.add(attempt.stepId);
    characters += diffCharacters(part);
    await letOthersRun();
  }
  const leftOut =
    parts.length < newestFirst.length ? [`Only the latest ${parts.length} steps with evidence were read.`] : [];
  const outside = await loadCalls(ctx.db, and(eq(calls.runPk, run.pk), isNull(calls.attemptPk)));
  if (outside.calls.length > 0 || parts.length === 0) parts.unshift(gatherEvidence(await toRecord(run, outside, null)));

  const wasAnyObserved = parts.some(({ missing }) => !missing.includes(NOTHING_OBSERVED));
  const missing = parts.flatMap((part) => part.missing).filter((gap) => gap !== NOTHING_OBSERVED || !wasAnyObserved);
  const lastChanging = parts.findLastIndex(({ files }) => files.length > 0);
  return {
    files: mergeFiles(parts.map(({ files }) => files)),
    checks: parts.flatMap(({ checks }, index) =>
      checks.map((check) => (index < lastChanging ? { ...check, stale: true } : check)),
    ),
    effects: parts.flatMap(({ effects }) => effects),
    claims: parts.flatMap(({ claims }) => claims),
    plan: parts.findLast(({ plan }) => plan.length > 0)?.plan ?? [],
    triggers: TRIGGERS.filter((trigger) => parts.some(({ triggers }) => triggers.includes(trigger))),
    findings: parts.flatMap(({ findings }) => findings),
    usage: await loadUsage(ctx.db, eq(usage.runPk, run.pk), { from: run.createdAt, to: run.endedAt }),
    missing: [...new Set([...leftOut, ...missing])],
  };
}
