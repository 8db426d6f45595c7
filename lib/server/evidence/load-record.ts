import { setImmediate as letOthersRun } from "node:timers/promises";
import { and, eq, inArray, lt } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type AttemptRecord, attempts, calls, type RunRow, reviews } from "@/db/schema";
import { readReport } from "@/lib/contract/checkpoint";
import { readChecks } from "@/lib/rules/evidence/checks";
import { isQuickToRead } from "@/lib/rules/evidence/commands";
import type { RecordedCall, StepRecord } from "@/lib/rules/evidence/record";
import { SYSTEM } from "@/lib/server/base/actor";
import type { JsonObject } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";
import { type LoadedCalls, loadCalls } from "./load-calls";

/** The earlier attempt at the same step that Holdpoint sent back, if there is one. */
export async function findSentBack(
  db: Db,
  attempt: AttemptRecord,
): Promise<{ pk: number; attempt: number } | undefined> {
  if (attempt.attempt === 1) return undefined;
  const [sentBack] = await db
    .select({ pk: attempts.pk, attempt: attempts.attempt })
    .from(attempts)
    .innerJoin(reviews, and(eq(reviews.attemptPk, attempts.pk), eq(reviews.decidedById, SYSTEM.id)))
    .where(
      and(
        eq(attempts.runPk, attempt.runPk),
        eq(attempts.stepId, attempt.stepId),
        lt(attempts.attempt, attempt.attempt),
      ),
    );
  return sentBack;
}

/** The attempts on whose calls this one is judged: itself, and the one before it if Holdpoint sent that back. */
export async function judgedTogether(db: Db, attempt: AttemptRecord): Promise<number[]> {
  const sentBack = await findSentBack(db, attempt);
  return sentBack?.attempt === attempt.attempt - 1 ? [sentBack.pk, attempt.pk] : [attempt.pk];
}

export const reportIn = (post: JsonObject | null): string | undefined =>
  post ? asText(readReport(post).actual_output ?? "") : undefined;

const BETWEEN_PAUSES_MS = 20;

/** Reads each call's checks now, with pauses, so that gathering the evidence later does not hold the event loop for long. */
async function readAhead(calls: RecordedCall[], workspace: string | undefined): Promise<void> {
  let pausedAt = performance.now();
  for (const call of calls.filter(isQuickToRead)) {
    readChecks(call, workspace);
    if (performance.now() - pausedAt < BETWEEN_PAUSES_MS) continue;
    await letOthersRun();
    pausedAt = performance.now();
  }
}

export async function toRecord(
  run: RunRow,
  loaded: Omit<LoadedCalls, "lastChangeAt">,
  sightings: AttemptRecord["sightings"],
): Promise<StepRecord> {
  await readAhead(loaded.calls, run.details.workspace);
  const missing = [...loaded.missing, ...(sightings?.missing ?? [])];
  return { ...sightings, workspace: run.details.workspace, calls: loaded.calls, missing };
}

/** `attemptPks` names the attempts whose calls count, where that is not as `judgedTogether` says. */
export async function loadRecord(
  db: Db,
  run: RunRow,
  attempt: AttemptRecord,
  { attemptPks, asOf }: { attemptPks?: number[]; asOf?: Date } = {},
): Promise<StepRecord> {
  const loaded = await loadCalls(db, inArray(calls.attemptPk, attemptPks ?? (await judgedTogether(db, attempt))), asOf);
  const { sightings, treeSeenAt, reportedAt } = attempt;
  // A tree that was sent for an earlier card must not hide what the agent has changed since.
  const isOutdated =
    treeSeenAt &&
    treeSeenAt.getTime() < loaded.lastChangeAt &&
    loaded.lastChangeAt <= (reportedAt?.getTime() ?? Infinity);
  const record = await toRecord(run, loaded, isOutdated ? { ...sightings, tree: undefined } : sightings);
  return { ...record, report: reportIn(attempt.post) };
}
