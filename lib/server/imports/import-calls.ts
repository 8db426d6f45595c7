import { setImmediate as letOthersRun } from "node:timers/promises";
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { attempts, calls, type RunRow } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import { readCommitment, readReport, timeOf } from "@/lib/contract/checkpoint";
import type { ImportedCall, ImportInput } from "@/lib/contract/imports";
import { checkoutsFor } from "@/lib/rules/checkouts";
import { gatherEvidence, summarise } from "@/lib/rules/evidence/gather";
import { checkoutsAfter } from "@/lib/rules/evidence/new-worktrees";
import { rehearse } from "@/lib/rules/recovery/rehearse";
import { reconcile } from "@/lib/rules/steps/reconcile";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { classedColumns, contextOf, describedColumns, updateCall } from "@/lib/server/calls/record";
import { loadRecord } from "@/lib/server/evidence/load-record";
import { withRecovery } from "@/lib/server/recovery/store";
import { findAttempt, updateAttempt } from "@/lib/server/steps/load";
import { toolsThatRan } from "@/lib/server/steps/observed";
import { sameJson } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { tallySoFar } from "./tally-so-far";

/** Stores each new call with what supervision would have made of it. Returns how many were new. */
export async function importCalls(tx: ActorTx, run: RunRow, imported: ImportedCall[]): Promise<number> {
  if (imported.length === 0) return 0;
  const batch = [...new Map(imported.map((call) => [call.call_id, call])).values()];
  const ofRun = eq(calls.runPk, run.pk);
  const known = await tx.db
    .select({ pk: calls.pk, id: calls.id, success: calls.success, erased: calls.erased })
    .from(calls)
    .where(
      and(
        ofRun,
        inArray(
          calls.id,
          batch.map((call) => call.call_id),
        ),
      ),
    );
  const steps = new Map<string | undefined, { pk: number; erased: boolean }>();
  for (const stepId of new Set(batch.map((call) => call.step_id))) {
    const attempt = stepId && (await findAttempt(tx.db, run, stepId));
    if (attempt) steps.set(stepId, { pk: attempt.pk, erased: attempt.pre?.erased === true });
  }
  const [latest] = await tx.db
    .select({ attemptPk: calls.attemptPk, context: calls.context })
    .from(calls)
    .where(ofRun)
    .orderBy(desc(calls.pk))
    .limit(1);
  let previous: { attemptPk: number | null } | undefined = latest;
  let checkouts = latest?.context.checkouts ?? checkoutsFor(run.details);
  const tally = await tallySoFar(tx, run);

  return withRecovery(tx, { by: tx.actor, run }, async (recovery) => {
    const rows: (typeof calls.$inferInsert)[] = [];
    let completed = 0;
    for (const call of batch) {
      const stored = known.find(({ id }) => id === call.call_id);
      // A recording that was imported while a call ran has its result the next time.
      if (stored && (stored.success !== null || call.success === undefined)) continue;
      const step = steps.get(call.step_id);
      // Importing the file again must not bring back what was erased, or add to it.
      if (stored ? stored.erased : step?.erased) continue;
      const attemptPk = step?.pk ?? null;
      if (previous && attemptPk && previous.attemptPk !== attemptPk) recovery.startEpisode("user_message");
      previous = { attemptPk };

      const [at, task_id, error] = [
        timeOf(call) ?? undefined,
        oneLine(call.source_agent) || undefined,
        call.success === false ? call.output : undefined,
      ];
      const played = rehearse(
        recovery,
        { ...call, id: call.call_id, taskId: task_id, error, at },
        contextOf(tx, run, { cwd: call.cwd, checkouts }, tx.actor.project.policy.rules),
        // A stored call was counted with its own batch.
        stored ? {} : { tally },
      );
      // A call's row keeps the worktree that it made, since the next batch goes on from the latest row.
      checkouts = checkoutsAfter({ ...call, checkouts }, played.classing, run.details.workspace);
      const { route, reason } = played.verdict;
      const result = { success: call.success, output: call.output, interrupted: played.interrupted, observedAt: at };
      if (stored) {
        await updateCall(tx, stored, result);
        completed++;
        continue;
      }
      const wouldBe = route === "allow" ? null : { route, reason, why: played.consent.concerns[0]?.sentence };
      rows.push({
        ...describedColumns(run, { ...call, task_id, checkouts }),
        ...classedColumns(run, call, played),
        ...result,
        attemptPk,
        wouldBe,
        generation: played.generation,
        createdAt: at,
      });
    }
    if (rows.length > 0) await tx.db.insert(calls).values(rows);
    return rows.length + completed;
  });
}

/** A sub-agent's own transcript holds no prompts, so its calls find their step by time. */
export async function adoptCalls(tx: Tx, run: RunRow): Promise<void> {
  await tx.db.execute(sql`
    with adopted as (update calls set attempt_pk = (
      select pk from attempts where run_pk = ${run.pk} and started_at <= calls.created_at order by started_at desc limit 1
    ) where run_pk = ${run.pk} and attempt_pk is null returning attempt_pk)
    update attempts set summary = null where pk in (select attempt_pk from adopted)`);
}

/** Calls arrive after their steps, so the steps are reconciled again with them. */
export async function reconcileWithCalls(tx: Tx, run: RunRow, stepIds: (string | undefined)[]): Promise<void> {
  const named = [...new Set(stepIds)].filter((id) => id !== undefined);
  for (const attempt of await tx.db
    .select()
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), inArray(attempts.stepId, named)))) {
    if (!attempt.post) continue;
    const evidence = gatherEvidence(await loadRecord(tx.db, run, attempt));
    const observed = { tools: await toolsThatRan(tx.db, attempt.pk), triggers: evidence.triggers };
    const triggers = reconcile(readCommitment(attempt.pre), readReport(attempt.post), observed);
    const summary = summarise(evidence);
    const flagged = sameJson(triggers, attempt.triggers) ? attempt.flagged : triggers.length > 0;
    await updateAttempt(tx, attempt, { triggers, flagged, summary });
    await letOthersRun();
  }
}

/** An imported failure is evidence. It brings back no card, failure count or grant. */
export async function importFailures(tx: ActorTx, run: RunRow, failures: ImportInput["failures"]): Promise<number> {
  if (failures.length === 0) return 0;
  return withRecovery(tx, { by: tx.actor, run }, (recovery) => {
    const news = failures.filter(({ task_id, failure }) => {
      const stored = recovery.task(task_id).failure;
      return stored?.err_summary !== ERASED && !sameJson(stored, failure);
    });
    for (const { task_id, failure } of news)
      Object.assign(recovery.task(task_id), { failure, failedCallId: undefined, active: false });
    return news.length;
  });
}
