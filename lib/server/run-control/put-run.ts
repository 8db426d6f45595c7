import type { Run, RunInput } from "@/lib/contract/runs";
import { tighter } from "@/lib/rules/modes";
import { actsAsAgent } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { changeMode, detailColumns, lockRunForWriter, updateRun } from "@/lib/server/runs/load";
import { getRun } from "@/lib/server/runs/read-runs";
import { sameJson } from "@/lib/text/json";
import { reopenRun } from "./lifecycle";

export async function putRun(ctx: Ctx, id: string, input: RunInput): Promise<Run> {
  const { actor } = ctx;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, id, input);
    if (run.status === "stopped" && actsAsAgent(actor, run)) return getRun(tx, id);
    if (run.status !== "running") await reopenRun(tx, actor, run);

    // A looser mode is passed over, not refused: a restarted agent sends its old one after a person has tightened it.
    const wanted = tighter(input.mode ?? run.mode, actor.project.leastMode);
    const mode = actsAsAgent(actor, run) ? tighter(wanted, run.mode) : wanted;
    await changeMode(tx, actor, run, mode);

    const columns = detailColumns(id, run.agent, run.details, input);
    if (!sameJson(columns.details, run.details)) {
      await updateRun(tx, run, columns);
      tx.record({ type: "run.updated", by: actor, run });
    } else if (actor.id === run.creatorId && (run.seenAt?.getTime() ?? 0) < Date.now() - 1_000)
      await updateRun(tx, run);
    return getRun(tx, id);
  });
}
