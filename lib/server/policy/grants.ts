import { and, desc, eq, lt, not, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { grants, runs } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { Grant, GrantQuery } from "@/lib/contract/grants";
import { Problem } from "@/lib/contract/problem";
import { boundsIn } from "@/lib/rules/policy/bounded-scope";
import { standsAsRule } from "@/lib/rules/policy/match";
import { type Actor, requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { toPage } from "@/lib/server/base/queries";
import { transact } from "@/lib/server/base/transaction";
import { endGrants, isActive, isUsedUp } from "@/lib/server/grants/store";
import { lockRun, noSuchRun } from "@/lib/server/runs/load";
import { findOverruled } from "./overruled";

const isInForce = sql<boolean>`(${isActive} and not ${isUsedUp})`;

function selectGrants(db: Db, actor: Actor, where: SQL | undefined) {
  return db
    .select({ grant: grants, active: isInForce, usedUp: isUsedUp, run: { id: runs.id, agent: runs.agent } })
    .from(grants)
    .innerJoin(runs, eq(runs.pk, grants.runPk))
    .where(and(eq(grants.projectPk, actor.project.pk), where));
}

type Row = Awaited<ReturnType<typeof selectGrants>>[number];

/** Returns a function that shapes these rows, with what the project's rules now say of each. */
async function grantShaper(ctx: Services, db: Db, actor: Actor, rows: Row[]): Promise<(row: Row) => Grant> {
  const { rules } = actor.project.policy;
  const overruled = await findOverruled(
    ctx,
    db,
    rows.map(({ grant }) => grant.id),
    rules,
  );
  return ({ grant, active, usedUp, run }) => ({
    id: grant.id,
    status: active ? "active" : usedUp ? "used_up" : (grant.endedBy ?? "expired"),
    run_id: run.id,
    agent: run.agent,
    task_id: grant.taskId,
    task_scope_id: grant.taskScopeId,
    whole_run: grant.wholeRun,
    scope: grant.scope.words,
    has_rule: standsAsRule(grant.scope, rules),
    overruled_by: overruled.get(grant.id) ?? null,
    granted_by: grant.grantedBy,
    review_id: grant.reviewId,
    bounds: boundsIn(grant.scope.key) ?? null,
    uses: grant.uses,
    max_uses: grant.maxUses,
    created_at: grant.createdAt.toISOString(),
    expires_at: grant.expiresAt.toISOString(),
    last_used_at: grant.lastUsedAt?.toISOString() ?? null,
    ended_at: active ? null : ((usedUp ? grant.lastUsedAt : grant.endedAt) ?? grant.expiresAt).toISOString(),
  });
}

export async function findGrant(db: Db, actor: Actor, id: string): Promise<Row> {
  const [row] = await selectGrants(db, actor, eq(grants.id, id));
  if (!row) throw new Problem("not_found", "This project has no grant with that id.");
  return row;
}

export async function listGrants(ctx: Ctx, { run, status, cursor, limit }: GrantQuery): Promise<Page<Grant>> {
  const where = and(
    run ? eq(runs.id, run) : undefined,
    { active: isInForce, ended: not(isInForce), all: undefined }[status],
    cursor === undefined ? undefined : lt(grants.pk, cursor),
  );
  const { db } = ctx;
  const rows = await selectGrants(db, ctx.actor, where)
    .orderBy(desc(grants.pk))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.grant.pk, await grantShaper(ctx, db, ctx.actor, rows));
}

/** A supervisor may revoke a grant, and so may the run's own key, because giving up a permission loosens nothing. */
export async function revokeGrant(ctx: Ctx, id: string): Promise<Grant> {
  const { actor } = ctx;
  const row = await transact(ctx, async (tx) => {
    const run = await lockRun(tx, (await findGrant(tx.db, actor, id)).run.id);
    if (!run) throw noSuchRun();
    requireRunWriter(actor, run);
    await endGrants(tx, actor, run, "revoked", eq(grants.id, id));
    return findGrant(tx.db, actor, id);
  });
  return (await grantShaper(ctx, ctx.db, actor, [row]))(row);
}
