import { Problem } from "@/lib/contract/problem";
import type { EndInput, Run } from "@/lib/contract/runs";
import type { Actor } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";
import { claimRun } from "@/lib/server/runs/load";
import { getRun } from "@/lib/server/runs/read-runs";
import { closeRun } from "./lifecycle";

export async function endRun(actor: Actor, id: string, { status }: EndInput): Promise<Run> {
  return transact(async (tx) => {
    const run = await claimRun(tx, actor, id);
    if (run.status === "running") await closeRun(tx, actor, run, status);
    else if (run.status !== status && run.status !== "stopped") {
      throw new Problem("run_ended", `This run already ended as ${run.status}. PUT the run to reopen it.`);
    }
    return getRun(actor, id, tx.db);
  });
}
