import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/database";
import { events, snapshots } from "@/db/schema";
import type { Snapshot, SnapshotInput, SnapshotState } from "@/lib/contract/contexts";
import { MAX_BODY_BYTES } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";
import { EMPTY_STATE } from "@/lib/rules/snapshots/diff";
import { nextState } from "@/lib/rules/snapshots/next-state";
import { requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest, newId } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { findRun } from "@/lib/server/runs/load";
import { stringifyExact } from "@/lib/text/json";
import { head, oneLine } from "@/lib/text/plain";
import { maskerFor } from "@/lib/wording/snapshot-text";
import { countLongText } from "./count-tokens";
import { stateOfRun } from "./from-run";
import { lockOrCreateContext, lockSnapshotSaves, newestSnapshot, toSnapshot } from "./load";

function lineOf(state: SnapshotState) {
  const mask = maskerFor(state);
  const short = (text: string | null) => text && oneLine(mask.text(head(text, 4_000)));
  return { agent: short(state.agent), notes: short(state.notes), phase: short(state.phase) };
}

export async function saveSnapshot(ctx: Ctx, context: string, input: SnapshotInput): Promise<Snapshot> {
  const { actor } = ctx;
  requireWriter(actor);
  const [requestId, requestDigest] = [input.request_id, digest(input)];
  const run = input.run_id ? await findRun(ctx, input.run_id) : undefined;
  const countErasures = (db: Db) =>
    db.$count(events, and(eq(events.projectPk, actor.project.pk), eq(events.type, "payload.erased")));
  const newest = (db: Db) => newestSnapshot(ctx, db, actor, context);

  // Counting can take seconds, so it is done outside the lock, and again if someone saved or erased meanwhile.
  for (;;) {
    const erasures = await countErasures(ctx.db);
    const ofRun = run && { agent: run.agent, ...(await stateOfRun(ctx, run)) };
    const previous = await newest(ctx.db);
    const saved = requestId && (await newestSnapshot(ctx, ctx.db, actor, context, eq(snapshots.requestId, requestId)));
    if (saved && saved.requestDigest !== requestDigest)
      throw new Problem("conflict", "This request_id was used for another snapshot.");
    if (saved) return toSnapshot(actor, context, saved);

    const next = nextState(previous ?? { state: { ...EMPTY_STATE, agent: actor.name }, runTaskIds: [] }, input, ofRun);
    const json = stringifyExact(next.state);
    if (Buffer.byteLength(json) > MAX_BODY_BYTES)
      throw new Problem("too_big", "A snapshot is at most 8 MiB, with what it carries over. Clear something.");
    const row = {
      ...next,
      id: newId("snap"),
      line: lineOf(next.state),
      tokens: await countLongText(json),
      runPk: run?.pk ?? previous?.runPk,
      requestId,
      requestDigest,
    };

    const stored = await transact(ctx, async (tx) => {
      await lockSnapshotSaves(tx, actor.project.pk, "shared");
      const { pk: contextPk, projectPk } = await lockOrCreateContext(tx, context);
      if ((await newest(tx.db))?.pk !== previous?.pk || (await countErasures(tx.db)) !== erasures) return undefined;
      // A key adds nothing to the timeline of another's run.
      const onTimeline = actor.type === "person" || run?.creatorId === actor.id ? run : undefined;
      tx.record({
        type: "snapshot.saved",
        by: actor,
        projectPk,
        run: onTimeline,
        data: { context, snapshot_id: row.id, tokens: row.tokens },
      });
      return only(
        await tx.db
          .insert(snapshots)
          .values({ ...row, contextPk })
          .returning(),
      );
    });
    if (stored) return toSnapshot(actor, context, stored);
  }
}
