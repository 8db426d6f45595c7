import { and, eq, gt, inArray } from "drizzle-orm";
import { attempts, calls } from "@/db/schema";
import type { Page, PageQuery } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import { asText, excerpt } from "@/lib/contract/text";
import type { CallRow, CallView } from "@/lib/contract/timeline";
import type { Actor } from "@/lib/server/access/actor";
import { toPage } from "@/lib/server/queries";
import { findRun } from "@/lib/server/runs/load";
import { runtime } from "@/lib/server/runtime";

const rowColumns = {
  pk: calls.pk,
  id: calls.id,
  tool: calls.tool,
  summary: calls.summary,
  success: calls.success,
  sourceAgent: calls.sourceAgent,
  createdAt: calls.createdAt,
};

function toCallRow(call: Pick<typeof calls.$inferSelect, keyof typeof rowColumns>): CallRow {
  const { id, tool, summary, success } = call;
  return { call_id: id, tool, summary, success, source_agent: call.sourceAgent, at: call.createdAt.toISOString() };
}

/** A run's calls in order, or those of the attempt at `position`. */
export async function listCalls(
  actor: Actor,
  runId: string,
  query: PageQuery & { position?: number },
): Promise<Page<CallRow>> {
  const { db } = runtime();
  const run = await findRun(actor, runId);
  const attemptAt = (position: number) =>
    db
      .select({ pk: attempts.pk })
      .from(attempts)
      .where(and(eq(attempts.runPk, run.pk), eq(attempts.position, position)));
  const rows = await db
    .select(rowColumns)
    .from(calls)
    .where(
      and(
        eq(calls.runPk, run.pk),
        query.position ? inArray(calls.attemptPk, attemptAt(query.position)) : undefined,
        gt(calls.pk, query.cursor ?? 0),
      ),
    )
    .orderBy(calls.pk)
    .limit(query.limit + 1);
  return toPage(rows, query.limit, (row) => row.pk, toCallRow);
}

async function loadCall(actor: Actor, runId: string, callId: string) {
  const run = await findRun(actor, runId);
  const [call] = await runtime()
    .db.select()
    .from(calls)
    .where(and(eq(calls.runPk, run.pk), eq(calls.id, callId)));
  if (!call) throw new Problem("not_found", "This run has no call with that id.");
  return call;
}

export async function getCall(actor: Actor, runId: string, callId: string): Promise<CallView> {
  const call = await loadCall(actor, runId, callId);
  return { ...toCallRow(call), args: excerpt(call.args), output: excerpt(call.output) };
}

export async function getCallField(
  actor: Actor,
  runId: string,
  callId: string,
  field: "args" | "output",
): Promise<string> {
  return asText((await loadCall(actor, runId, callId))[field] ?? "");
}
