import { and, desc, eq, sql } from "drizzle-orm";
import { insertMany, updateMany } from "@/db/bulk";
import type { Db } from "@/db/database";
import { prepared } from "@/db/prepared";
import { attempts, calls } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { Step } from "@/lib/contract/steps";
import { reasonsToReview, reconcile } from "@/lib/rules/steps/reconcile";
import { isPaused } from "@/lib/server/runs/paused";
import { givenPairs, pairKey, type Routine, routineLane } from "@/lib/server/runs/routine-lane";
import { placeAfter } from "./insert-attempt";
import { type Committed, committedColumns, phaseEvent, type Reported, reportedColumns } from "./phases";
import { toStep } from "./shape";

const selectLatest = prepared((db) => {
  const { pk, runPk, stepId, attempt, pre, digests, flagged, reviewId, reportedReconcile, reportedSupervise } =
    attempts;
  const hasCalls = sql<true | null>`(select true from ${calls} where ${calls.attemptPk} = attempts.pk limit 1)`.as(
    "has_calls",
  );
  const latest = db
    .select({
      pk,
      runPk,
      stepId,
      attempt,
      pre,
      digests,
      flagged,
      reviewId,
      reportedReconcile,
      reportedSupervise,
      hasCalls,
    })
    .from(attempts)
    .where(and(eq(runPk, sql`given.key`), eq(stepId, sql`given.name`)))
    .orderBy(desc(attempt))
    .limit(1)
    .as("latest");
  return db.select().from(sql`${givenPairs} given`).innerJoinLateral(latest, sql`true`);
});

async function latestAttempts<Input extends Committed | Reported>(db: Db, batch: Routine<Input>[]) {
  const pairs = JSON.stringify(batch.map(({ run, input }) => [run.pk, input.content.step_id]));
  const found = new Map(
    (await selectLatest(db, { pairs })).map(({ latest }) => [pairKey(latest.runPk, latest.stepId), latest]),
  );
  return batch.map((item) => ({ ...item, latest: found.get(pairKey(item.run.pk, item.input.content.step_id)) }));
}

const stepIdOf = ({ content }: Committed | Reported) => content.step_id;

/** A step's first commitment, which is not held. */
export const commitRoutinely = routineLane<Committed, Step>(stepIdOf, async (tx, batch) => {
  const rows: (typeof attempts.$inferInsert)[] = [];
  const steps = (await latestAttempts(tx.db, batch)).map(({ actor, run, input, latest }) => {
    if (latest || input.hold || (input.number ?? 1) !== 1) return undefined;
    const columns = committedColumns(input);
    const row = { ...columns, ...placeAfter(run, undefined, columns) };
    rows.push(row);
    Object.assign(run, { stepCount: row.stepNumber, attemptCount: row.position });
    tx.record(phaseEvent("pre", actor, run, row));
    return toStep(
      tx,
      { ...row, post: null, triggers: null, reportedReconcile: null, reportedSupervise: null },
      null,
      run,
    );
  });
  tx.writeAtEnd(insertMany(attempts, rows));
  return steps;
});

/** A first report that opens no review, of an attempt without a review or tool calls. */
export const reportRoutinely = routineLane<Reported, Step>(stepIdOf, async (tx, batch) => {
  const rows: (ReturnType<typeof reportedColumns> & { pk: number })[] = [];
  const steps = (await latestAttempts(tx.db, batch)).map(({ actor, run, input, latest }) => {
    if (
      !latest ||
      latest.digests.post ||
      latest.reviewId ||
      latest.hasCalls ||
      (input.number ?? latest.attempt) !== latest.attempt
    )
      return undefined;
    const triggers = reconcile(readCommitment(latest.pre), readReport(input.content));
    if (reasonsToReview(triggers, { mode: run.mode, paused: isPaused(actor, run) }).length > 0) return undefined;
    const columns = reportedColumns(latest, input, triggers);
    rows.push({ pk: latest.pk, ...columns });
    tx.record(phaseEvent("post", actor, run, { ...latest, ...columns }));
    return toStep(tx, { ...latest, ...columns }, null, run);
  });
  tx.writeAtEnd(updateMany(attempts, rows, "reportedAt"));
  return steps;
});
