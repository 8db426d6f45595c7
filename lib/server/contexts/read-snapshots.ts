import { and, desc, eq, inArray, lt } from "drizzle-orm";
import { contexts, instructions, snapshots } from "@/db/schema";
import type {
  Context,
  DiffQuery,
  Snapshot,
  SnapshotDiff,
  SnapshotLine,
  Summary,
  SummaryQuery,
} from "@/lib/contract/contexts";
import type { Page, PageQuery } from "@/lib/contract/fields";
import { diffStates, EMPTY_STATE } from "@/lib/rules/snapshots/diff";
import { summarise } from "@/lib/rules/snapshots/summarise";
import type { Ctx } from "@/lib/server/base/ctx";
import { toPage } from "@/lib/server/base/queries";
import { findRun } from "@/lib/server/runs/load";
import { maskerFor } from "@/lib/wording/snapshot-text";
import { tokenCounter } from "./count-tokens";
import { contextPks, findSnapshot, newestSnapshot, toSnapshot } from "./load";

/** The latest to change first. */
export async function listContexts(ctx: Ctx, { limit, cursor = 0 }: PageQuery): Promise<Page<Context>> {
  const { db } = ctx;
  const rows = await db
    .select({
      name: contexts.name,
      updatedAt: contexts.updatedAt,
      snapshot_count: db.$count(snapshots, eq(snapshots.contextPk, contexts.pk)),
      instruction_count: db.$count(
        instructions,
        and(eq(instructions.contextPk, contexts.pk), eq(instructions.gone, false)),
      ),
    })
    .from(contexts)
    .where(eq(contexts.projectPk, ctx.actor.project.pk))
    .orderBy(desc(contexts.updatedAt), contexts.pk)
    .offset(cursor)
    .limit(limit + 1);
  return toPage(
    rows,
    limit,
    () => cursor + limit,
    ({ updatedAt, ...context }) => ({ ...context, updated_at: updatedAt.toISOString() }),
  );
}

/** Newest first. */
export async function listSnapshots(
  ctx: Ctx,
  context: string,
  { limit, cursor }: PageQuery,
): Promise<Page<SnapshotLine>> {
  const { pk, id, line, tokens, createdAt } = snapshots;
  const rows = await ctx.db
    .select({ pk, id, line, tokens, createdAt })
    .from(snapshots)
    .where(
      and(inArray(snapshots.contextPk, contextPks(ctx, context)), cursor === undefined ? undefined : lt(pk, cursor)),
    )
    .orderBy(desc(pk))
    .limit(limit + 1);
  return toPage(
    rows,
    limit,
    (row) => row.pk,
    (row) => ({ id: row.id, context, created_at: row.createdAt.toISOString(), ...row.line, tokens: row.tokens }),
  );
}

export async function getSnapshot(ctx: Ctx, context: string, id: string): Promise<Snapshot> {
  return toSnapshot(ctx.actor, context, await findSnapshot(ctx, context, id));
}

/** A secret that changed is listed, with both its values masked. */
export async function getDiff(ctx: Ctx, context: string, query: DiffQuery): Promise<SnapshotDiff> {
  const to = await findSnapshot(ctx, context, query.to);
  const from = query.from
    ? await findSnapshot(ctx, context, query.from)
    : await newestSnapshot(ctx, ctx.db, ctx.actor, context, lt(snapshots.pk, to.pk));
  const earlier = from?.state ?? EMPTY_STATE;
  const mask = maskerFor(earlier, to.state);
  const changes = diffStates(earlier, to.state).map((change) => {
    const name = change.field === "variables" ? (change.name ?? "") : "";
    return { ...change, before: mask.value(change.before, name), after: mask.value(change.after, name) };
  });
  return { from: from?.id ?? null, to: to.id, changes };
}

export async function getSummary(ctx: Ctx, context: string, { level, snapshot, run }: SummaryQuery): Promise<Summary> {
  const { id, state } = await findSnapshot(
    ctx,
    context,
    snapshot,
    run ? eq(snapshots.runPk, (await findRun(ctx, run)).pk) : undefined,
  );
  return { snapshot_id: id, ...summarise(state, level, await tokenCounter()) };
}
