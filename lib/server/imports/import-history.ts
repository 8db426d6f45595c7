import { sql } from "drizzle-orm";
import { calls, type RunRow } from "@/db/schema";
import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedCall, ImportInput, ImportResult } from "@/lib/contract/imports";
import { oneLine } from "@/lib/contract/text";
import { summariseCall } from "@/lib/rules/calls/summary";
import type { Actor } from "@/lib/server/access/actor";
import { claimRun, detailColumns, updateRun } from "@/lib/server/runs/load";
import { runUrl } from "@/lib/server/runs/read-runs";
import { findAttempt } from "@/lib/server/steps/load";
import { type Tx, transact } from "@/lib/server/transaction";
import { importAttempt } from "./import-attempt";

/** Adds what is new. History opens no review and notifies nobody. */
export async function importHistory(actor: Actor, input: ImportInput): Promise<ImportResult> {
  const { id, ...details } = input.run;
  return transact(async (tx) => {
    let run = await claimRun(tx, actor, id, { ...details, importedFrom: input.source });
    const counts = { attempts_added: 0, attempts_extended: 0, calls_added: 0 };
    for (const attempt of input.attempts) {
      const result = await importAttempt(tx, run, input.source, attempt);
      run = result.run;
      if (result.change) counts[`attempts_${result.change}`]++;
    }
    counts.calls_added = await importCalls(tx, run, input.calls);

    if (counts.attempts_added + counts.attempts_extended > 0) {
      await putInOrder(tx, run, detailColumns(id, run.agent, details, run.details));
    }
    if (counts.attempts_added > 0 || input.calls.some((call) => !call.step_id)) await adoptCalls(tx, run);
    if (Object.values(counts).some(Boolean)) tx.record({ type: "run.imported", by: actor, run, data: counts });
    return { run_id: id, url: runUrl(actor, id), ...counts };
  });
}

async function importCalls(tx: Tx, run: RunRow, imported: ImportedCall[]): Promise<number> {
  if (imported.length === 0) return 0;
  const attemptPks = new Map<string | undefined, number | undefined>();
  for (const stepId of new Set(imported.map((call) => call.step_id))) {
    if (stepId) attemptPks.set(stepId, (await findAttempt(tx.db, run, stepId))?.pk);
  }
  const rows = [...new Map(imported.map((call) => [call.call_id, call])).values()].map((call) => ({
    runPk: run.pk,
    attemptPk: attemptPks.get(call.step_id),
    id: call.call_id,
    tool: oneLine(call.tool, 256),
    summary: summariseCall(call.args, run.details.workspace),
    sourceAgent: oneLine(call.source_agent) || null,
    args: call.args,
    output: call.output,
    success: call.success,
    createdAt: timeOf(call) ?? undefined,
  }));
  const written = await tx.db
    .insert(calls)
    .values(rows)
    // A recording that was imported while a call ran has its result the next time.
    .onConflictDoUpdate({
      target: [calls.runPk, calls.id],
      set: { output: sql`excluded.output`, success: sql`excluded.success` },
      setWhere: sql`${calls.success} is null and excluded.success is not null`,
    })
    .returning({ pk: calls.pk });
  return written.length;
}

/** A sub-agent's own transcript holds no prompts, so its calls find their step by time. */
async function adoptCalls(tx: Tx, run: RunRow): Promise<void> {
  await tx.db.execute(sql`
    update calls set attempt_pk = (
      select pk from attempts where run_pk = ${run.pk} and started_at <= calls.created_at order by started_at desc limit 1
    ) where run_pk = ${run.pk} and attempt_pk is null`);
}

/** Files arrive in any order, and the timeline goes by when each step began. */
async function putInOrder(tx: Tx, run: RunRow, described: ReturnType<typeof detailColumns>): Promise<void> {
  await tx.db.execute(sql`
    with placed as (
      select pk, step_id, row_number() over (order by started_at, pk) as position from attempts where run_pk = ${run.pk}
    ), numbered as (
      select pk, position, dense_rank() over (order by first) as step_number
      from (select *, min(position) over (partition by step_id) as first from placed) with_first
    )
    update attempts set position = numbered.position, step_number = numbered.step_number from numbered
    where attempts.pk = numbered.pk
      and (attempts.position, attempts.step_number) <> (numbered.position, numbered.step_number)`);
  const over = (bound: string) => sql`(select ${sql.raw(bound)} from attempts where run_pk = ${run.pk})`;
  const firstInstruction = sql`(select title from attempts where run_pk = ${run.pk} and position = 1)`;
  const last = over("max(coalesce(reported_at, started_at))");
  await updateRun(tx, run, {
    ...described,
    title: described.details.goal ? described.title : firstInstruction,
    createdAt: over("min(started_at)"),
    updatedAt: last,
    endedAt: last,
  });
}
