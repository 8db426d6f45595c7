import { and, eq, gt, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { type CallRecord, dbNow, grants, type RunRow } from "@/db/schema";
import { GRANT_HOURS } from "@/lib/contract/grants";
import type { HeldGrant } from "@/lib/rules/policy/consent";
import type { Identity } from "@/lib/server/base/actor";
import { secondsFromNow } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";

// The caller of each holds the run's lock, so that no use slips past a revocation.

export const isActive = and(isNull(grants.endedAt), gt(grants.expiresAt, dbNow)) as SQL;

type Task = Pick<CallRecord, "taskId" | "taskScopeId">;

export async function heldGrants(tx: Tx, run: RunRow, { taskId, taskScopeId }: Task): Promise<HeldGrant[]> {
  const inScope = taskScopeId === null ? isNull(grants.taskScopeId) : eq(grants.taskScopeId, taskScopeId);
  const rows = await tx.db
    .select()
    .from(grants)
    .where(and(eq(grants.runPk, run.pk), eq(grants.taskId, taskId), inScope, isActive));
  return rows.map(({ id, scope }) => ({ id, scopeKey: scope.key }));
}

/** Grants what the call's card offered. Returns how many were new: a second grant of one scope would outlive the first's revocation. */
export async function makeGrants(
  tx: Tx,
  by: Identity,
  run: RunRow,
  call: CallRecord,
  reviewId: string,
): Promise<number> {
  const held = await heldGrants(tx, run, call);
  const scopes = (call.card?.offer ?? []).filter(({ key }) => !held.some(({ scopeKey }) => scopeKey === key));
  for (const scope of scopes) {
    const id = newId("grant");
    const where = { projectPk: run.projectPk, runPk: run.pk, taskId: call.taskId, taskScopeId: call.taskScopeId };
    await tx.db
      .insert(grants)
      .values({ id, ...where, scope, reviewId, grantedBy: by.name, expiresAt: secondsFromNow(GRANT_HOURS * 3_600) });
    tx.record({ type: "grant.made", by, run, reviewId, data: { grant_id: id } });
  }
  return scopes.length;
}

export async function logGrantUses(tx: Tx, by: Identity, run: RunRow, ids: string[], callId: string): Promise<void> {
  if (ids.length === 0) return;
  await tx.db
    .update(grants)
    .set({ uses: sql`${grants.uses} + 1`, lastUsedAt: dbNow })
    .where(inArray(grants.id, ids));
  for (const id of ids) tx.record({ type: "grant.used", by, run, data: { grant_id: id, call_id: callId } });
}

export async function endGrants(
  tx: Tx,
  by: Identity,
  run: RunRow,
  endedBy: "revoked" | "run_ended" | "restored",
  only?: SQL,
): Promise<void> {
  const ended = await tx.db
    .update(grants)
    .set({ endedAt: dbNow, endedBy })
    .where(and(eq(grants.runPk, run.pk), isActive, only))
    .returning({ id: grants.id });
  for (const { id } of ended) tx.record({ type: "grant.ended", by, run, data: { cause: endedBy, grant_id: id } });
}
