import { sql } from "drizzle-orm";
import type { RunRow } from "@/db/schema";
import type { ImportInput, ImportResult } from "@/lib/contract/imports";
import { requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { detailColumns, lockRunForWriter, updateRun } from "@/lib/server/runs/load";
import { runUrl } from "@/lib/server/runs/read-runs";
import { withoutCopies } from "./copied-session";
import { importAttempt } from "./import-attempt";
import { adoptCalls, importCalls, importFailures, reconcileWithCalls } from "./import-calls";

/** Adds what is new. History opens no review and notifies nobody. */
export async function importHistory(ctx: Ctx, batch: ImportInput): Promise<ImportResult> {
  const { id, ...details } = batch.run;
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const counts = { attempts_added: 0, attempts_extended: 0, calls_added: 0, failures_added: 0 };
    const { news: input, copiedFrom } = await withoutCopies(tx, batch);
    // A copy that adds nothing gets no run of its own.
    if (copiedFrom && input.attempts.length + input.calls.length + input.failures.length === 0)
      return { run_id: copiedFrom, url: runUrl(tx, copiedFrom), ...counts, copied_from: copiedFrom };
    let run = await lockRunForWriter(tx, id, { ...details, importedFrom: input.source });
    for (const attempt of input.attempts) {
      const result = await importAttempt(tx, run, input.source, attempt);
      run = result.run;
      if (result.change) counts[`attempts_${result.change}`]++;
    }
    counts.calls_added = await importCalls(tx, run, input.calls);
    counts.failures_added = await importFailures(tx, run, input.failures);

    if (counts.attempts_added + counts.attempts_extended > 0) {
      await putInOrder(tx, run, detailColumns(id, run.agent, details, run.details));
    }
    if (counts.attempts_added > 0 || input.calls.some((call) => !call.step_id)) await adoptCalls(tx, run);
    if (counts.calls_added > 0 || (counts.attempts_extended > 0 && input.source === "transcript")) {
      await reconcileWithCalls(
        tx,
        run,
        [...input.calls, ...input.attempts].map(({ step_id }) => step_id),
      );
    }
    if (Object.values(counts).some(Boolean)) tx.record({ type: "run.imported", by: ctx.actor, run, data: counts });
    return { run_id: id, url: runUrl(tx, id), ...counts, copied_from: copiedFrom };
  });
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
