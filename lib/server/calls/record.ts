import { eq } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { calls, type RunRow } from "@/db/schema";
import { Hints, ROOT_TASK } from "@/lib/contract/calls";
import type { Rule } from "@/lib/contract/policy";
import type { Call, Classing } from "@/lib/rules/calls/class-call";
import { fingerprinting } from "@/lib/rules/calls/operation";
import { summariseCall } from "@/lib/rules/calls/summary";
import { isReadOnlyTool } from "@/lib/rules/calls/tool-names";
import type { Context } from "@/lib/rules/recovery/assess";
import type { Services } from "@/lib/server/base/ctx";
import { paced } from "@/lib/server/base/pace";
import type { Tx } from "@/lib/server/base/transaction";
import { writingAhead } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

export type PreparedCall = { fingerprint: string; storedArgs: unknown };

/** What takes time in proportion to a call's arguments. It is done before the transaction, for which others may wait. */
export async function prepareCall({ tool, args }: Call): Promise<PreparedCall> {
  return {
    fingerprint: await paced(fingerprinting(tool, args)),
    storedArgs: await paced(writingAhead(args)),
  };
}

export function contextOf(
  ctx: Pick<Services, "publicUrl" | "dataFolder">,
  run: { agent: string; details: { workspace?: string } },
  { cwd, checkouts, absent_files }: Pick<Context, "cwd" | "checkouts" | "absent_files">,
  rules: readonly Rule[],
): Context {
  const { publicUrl, dataFolder } = ctx;
  return {
    workspace: run.details.workspace,
    cwd,
    checkouts,
    absent_files,
    agent: run.agent,
    rules,
    holdpoint: { url: publicUrl, dataFolder },
  };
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
    summary: summariseCall(call, run.details.workspace),
    fingerprint,
    class: classing.class,
    checks: classing.checks,
    readOnlyTool: isReadOnlyTool(call.tool) || (!classing.known && classing.class === "read"),
  };
}

export type Described = Call & {
  call_id: string;
  cwd?: string;
  checkouts?: string[];
  absent_files?: string[];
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
    context: {
      ...Hints.parse(call),
      cwd: call.cwd,
      checkouts: call.checkouts,
      absent_files: call.absent_files,
      subject: oneLine(call.subject) || undefined,
    },
  };
}
