import { and, eq, gt, isNull, or, type SQL, sql } from "drizzle-orm";
import { update } from "@/db/changes";
import { lookup, wanted } from "@/db/lookup";
import { type CallRecord, dbNow, grants, type RunRow } from "@/db/schema";
import { MAX_INTEGER } from "@/lib/contract/fields";
import { GRANT_HOURS, type GrantTerms } from "@/lib/contract/grants";
import type { HeldGrant } from "@/lib/rules/policy/held-grants";
import type { Identity } from "@/lib/server/base/actor";
import type { Writes } from "@/lib/server/base/executor";
import { secondsFromNow } from "@/lib/server/base/queries";
import { digest, newId } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import type { JsonObject } from "@/lib/text/json";
import { scopesToGrant } from "./scopes";

// Whoever calls these functions holds the run's lock, so that a grant cannot be used while it is being revoked.

export const isActive = and(isNull(grants.endedAt), gt(grants.expiresAt, dbNow)) as SQL;

/** Such a grant is not ended, since the call that took its last use may be proposed again. */
export const isUsedUp = sql<boolean>`coalesce(${grants.uses} >= ${grants.maxUses}, false)`;

type Task = Pick<CallRecord, "taskId" | "taskScopeId">;

export type ActiveGrant = HeldGrant & { pk: number; uses: number; maxUses: number | null; wholeRun: boolean };

const selectActive = lookup((db) => {
  const { pk, id, scope, uses, maxUses, taskScopeId, wholeRun } = grants;
  return db
    .select({ place: wanted.place, pk, id, scope, uses, maxUses, taskScopeId, wholeRun })
    .from(grants)
    .where(and(eq(grants.runPk, wanted.pk), or(eq(wholeRun, true), eq(grants.taskId, wanted.name)), isActive))
    .limit(MAX_INTEGER);
});

export async function heldGrants(tx: Tx, run: RunRow, { taskId, taskScopeId }: Task): Promise<ActiveGrant[]> {
  const ofTask = await selectActive(tx.db, { pk: run.pk, name: taskId });
  return ofTask
    .filter((grant) => grant.wholeRun || grant.taskScopeId === taskScopeId)
    .map(({ scope, ...grant }) => ({ ...grant, scopeKey: scope.key }));
}

/** In the order in which a call draws on them. One that has counted this call before covers it again, at no further use. */
export function grantsForCall(held: ActiveGrant[], counted: readonly string[]): ActiveGrant[] {
  const rank = ({ id, maxUses }: ActiveGrant) => (counted.includes(id) ? 0 : maxUses === null ? 1 : 2);
  return held
    .map((grant) => ({ ...grant, usedUp: !counted.includes(grant.id) && grant.uses >= (grant.maxUses ?? Infinity) }))
    .sort((a, b) => rank(a) - rank(b) || a.pk - b.pk);
}

/** Grants what the call's card offered. Returns how many were new: a second grant of one scope would outlive the first's revocation. */
export async function makeGrants(
  tx: Tx,
  { by, run, call, reviewId }: { by: Identity; run: RunRow; call: CallRecord; reviewId: string },
  terms: GrantTerms,
  edits?: JsonObject,
): Promise<number> {
  const { whole_run: wholeRun = false, max_uses: maxUses } = terms;
  const held = (await heldGrants(tx, run, call)).filter(
    (grant) => grant.maxUses === null && (grant.wholeRun || !wholeRun),
  );
  const scopes = scopesToGrant(call, terms, edits).filter(({ key }) => !held.some(({ scopeKey }) => scopeKey === key));
  for (const scope of scopes) {
    const id = newId("grant");
    const where = { projectPk: run.projectPk, runPk: run.pk, taskId: call.taskId, taskScopeId: call.taskScopeId };
    await tx.db.insert(grants).values({
      id,
      ...where,
      wholeRun,
      maxUses,
      scope,
      reviewId,
      grantedBy: by.name,
      expiresAt: secondsFromNow(GRANT_HOURS * 3_600),
    });
    // The bounds quote the agent's text, which the log must not keep.
    const data = { grant_id: id, max_uses: maxUses, scope_digest: digest(scope) };
    tx.record({ type: "grant.made", by, run, reviewId, data });
  }
  return scopes.length;
}

export function grantUses(
  { by, run, callId }: { by: Identity; run: RunRow; callId: string },
  used: ActiveGrant[],
): Required<Writes> {
  return {
    changes: used.map((grant) => update(grants, grant, { uses: grant.uses + 1, lastUsedAt: dbNow })),
    events: used.map(({ id }) => ({ type: "grant.used", by, run, data: { grant_id: id, call_id: callId } })),
  };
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
