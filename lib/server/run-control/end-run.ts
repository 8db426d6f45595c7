import { Problem } from "@/lib/contract/problem";
import type { EndInput, Run } from "@/lib/contract/runs";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { lockRunForWriter } from "@/lib/server/runs/load";
import { getRun } from "@/lib/server/runs/read-runs";
import { closeRun } from "./lifecycle";

export async function endRun(ctx: Ctx, id: string, { status }: EndInput): Promise<Run> {
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, id);
    if (run.status === "running") await closeRun(tx, ctx.actor, run, status);
    else if (run.status !== status && run.status !== "stopped") {
      throw new Problem("run_ended", `This run already ended as ${run.status}. PUT the run to reopen it.`);
    }
    return getRun(tx, id);
  });
}
