import { and, desc, eq, isNull, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { attempts, type CallRecord, calls, type RunRow } from "@/db/schema";
import { Hints, type ProposalInput, ROOT_TASK } from "@/lib/contract/calls";
import type { Rule } from "@/lib/contract/policy";
import type { Call, Classing } from "@/lib/rules/calls/class-call";
import { summariseCall } from "@/lib/rules/calls/summary";
import { isReadOnlyTool } from "@/lib/rules/calls/tool-names";
import type { Context } from "@/lib/rules/recovery/assess";
import type { Actor } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import type { NewEvent, Tx } from "@/lib/server/base/transaction";
import { oneLine } from "@/lib/text/plain";

export function contextOf(
  ctx: Services,
  run: { agent: string; details: { workspace?: string } },
  cwd: string | undefined,
  rules: readonly Rule[],
): Context {
  const { publicUrl, dataFolder } = ctx;
  return { workspace: run.details.workspace, cwd, agent: run.agent, rules, gate: { url: publicUrl, dataFolder } };
}

export async function findCall(tx: Tx, run: RunRow, id: string): Promise<CallRecord | undefined> {
  const [call] = await tx.db
    .select()
    .from(calls)
    .where(and(eq(calls.runPk, run.pk), eq(calls.id, id)));
  return call;
}

export async function updateCall(
  tx: Tx,
  call: { pk: number },
  changes: PgUpdateSetSource<typeof calls>,
): Promise<void> {
  await tx.db.update(calls).set(changes).where(eq(calls.pk, call.pk));
}

/** The columns that follow from what a call is. An edit changes them. */
export function classedColumns(
  run: RunRow,
  call: Call,
  { classing, fingerprint }: { classing: Classing; fingerprint: string },
) {
  return {
    summary: summariseCall(call.args, run.details.workspace),
    fingerprint,
    class: classing.class,
    checks: classing.checks,
    readOnlyTool: isReadOnlyTool(call.tool) || (!classing.known && classing.class === "read"),
  };
}

export type Described = Call & {
  call_id: string;
  cwd?: string;
  task_id?: string;
  task_scope_id?: string;
  step_id?: string;
  source_agent?: string;
  subject?: string;
};

export function describedColumns(run: RunRow, call: Described) {
  return {
    runPk: run.pk,
    afterPosition: run.attemptCount,
    id: call.call_id,
    taskId: call.task_id ?? ROOT_TASK,
    taskScopeId: call.task_scope_id ?? null,
    tool: oneLine(call.tool, 256),
    sourceAgent: oneLine(call.source_agent) || null,
    args: call.args,
    context: { ...Hints.parse(call), cwd: call.cwd, subject: oneLine(call.subject) || undefined },
  };
}

/** Adds a live call under the step that it names, or else under the latest one that has not reported. */
export async function insertCall(
  tx: Tx,
  run: RunRow,
  call: Described,
  columns: Omit<typeof calls.$inferInsert, keyof ReturnType<typeof describedColumns>>,
) {
  const itsAttempt = tx.db
    .select({ pk: attempts.pk })
    .from(attempts)
    .where(
      and(
        eq(attempts.runPk, run.pk),
        call.step_id ? eq(attempts.stepId, call.step_id) : and(isNull(attempts.post), eq(attempts.superseded, false)),
      ),
    )
    .orderBy(desc(attempts.position))
    .limit(1);
  const values = { ...describedColumns(run, call), ...columns, attemptPk: sql`${itsAttempt}` };
  return only(await tx.db.insert(calls).values(values).returning());
}

/** A retry may wait for another time, and a second try has another claim. */
export const proposalDigestOf = (input: ProposalInput) =>
  digest({ ...input, timeout_seconds: undefined, claim: undefined });

export function proposedEvent(
  by: Actor,
  run: RunRow,
  call: Pick<CallRecord, "id" | "route" | "reason" | "proposalDigest">,
): NewEvent {
  return {
    type: "call.proposed",
    by,
    run,
    data: { call_id: call.id, route: call.route, reason: call.reason, digest: call.proposalDigest },
  };
}
