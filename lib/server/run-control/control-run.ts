import { eq } from "drizzle-orm";
import { runs } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { ControlledRun, ResumeInput, RunControl } from "@/lib/contract/runs";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { recheckApprovals } from "@/lib/server/reviews/take-back";
import { lockRun, noSuchRun, requireRunning, updateRun } from "@/lib/server/runs/load";
import { getRun } from "@/lib/server/runs/read-runs";
import { closeRun, reopenRun } from "./lifecycle";
import { releaseHeld } from "./release-held";

/** A person pauses, resumes, stops or reopens a run. Doing it twice changes nothing. */
export async function controlRun(
  ctx: Ctx,
  id: string,
  control: RunControl,
  { release }: ResumeInput = {},
): Promise<ControlledRun> {
  const { actor } = ctx;
  requireRole(actor, "supervisor");
  const runPk = await transact(ctx, async (tx) => {
    const run = await lockRun(tx, id);
    if (!run) throw noSuchRun();
    if (run.importedFrom) throw new Problem("run_imported", "This run is imported history; no agent is at work in it.");

    if (control === "stop") {
      // A run that has ended can be stopped too, because its agent could otherwise reopen it.
      if (run.status !== "stopped") await closeRun(tx, actor, run, "stopped");
    } else if (control === "reopen") {
      if (run.status !== "running") await reopenRun(tx, actor, run);
    } else if (run.paused !== (control === "pause")) {
      if (control === "pause") requireRunning(run);
      await updateRun(tx, run, { paused: !run.paused });
      tx.record({ type: run.paused ? "run.resumed" : "run.paused", by: actor, run });
    }
    return run.pk;
  });
  if (control === "pause") await recheckApprovals(ctx, actor.project.pk, eq(runs.pk, runPk));
  const released = control === "resume" && release ? await releaseHeld(ctx, eq(runs.pk, runPk)) : undefined;
  return { ...(await getRun(ctx, id)), released };
}
