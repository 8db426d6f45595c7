import { and, eq, gt, inArray, isNotNull, isNull, or, type SQL } from "drizzle-orm";
import { attempts, callFailed, calls, type RunRow, reviews } from "@/db/schema";
import { excerpt } from "@/lib/contract/excerpt";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import type { CallQuery, CallRow, CallView } from "@/lib/contract/timeline";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { toPage } from "@/lib/server/base/queries";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { findRun } from "@/lib/server/runs/load";
import { asText } from "@/lib/text/plain";

/** Without the payloads, which can be megabytes. */
const LISTED = {
  pk: calls.pk,
  id: calls.id,
  tool: calls.tool,
  summary: calls.summary,
  success: calls.success,
  interrupted: calls.interrupted,
  unpermitted: calls.unpermitted,
  sourceAgent: calls.sourceAgent,
  taskId: calls.taskId,
  generation: calls.generation,
  route: calls.route,
  reason: calls.reason,
  wouldBe: calls.wouldBe,
  createdAt: calls.createdAt,
  observedAt: calls.observedAt,
  class: calls.class,
};

export async function selectCallRows(ctx: Services, run: RunRow, where: SQL | undefined, limit: number) {
  const rows = await ctx.db
    .select({
      call: LISTED,
      review: summaryColumns,
    })
    .from(calls)
    .leftJoin(reviews, eq(reviews.id, calls.reviewId))
    .where(and(eq(calls.runPk, run.pk), where))
    .orderBy(calls.pk)
    .limit(limit);
  return rows.map(({ call, review }) => {
    const row: CallRow = {
      call_id: call.id,
      tool: call.tool,
      summary: call.summary,
      class: call.class,
      success: call.success,
      interrupted: call.interrupted,
      unpermitted: call.unpermitted,
      source_agent: call.sourceAgent,
      task_id: call.taskId,
      generation: call.generation,
      // Only an allow rule lets a call of these classes through as routine.
      allowed_by_rule: call.route === "allow" && call.reason === "routine" && ["unknown", "risky"].includes(call.class),
      route: call.route,
      reason: call.reason,
      would_be: call.wouldBe,
      review: review && toSummary(ctx, review, run),
      at: call.createdAt.toISOString(),
      ended_at: call.observedAt?.toISOString() ?? null,
    };
    return { pk: call.pk, row };
  });
}

/** Anything but a routine call that worked. */
export const isNotable = or(
  callFailed,
  isNotNull(calls.wouldBe),
  inArray(calls.route, ["review", "deny", "stop"]),
  inArray(calls.reason, ["grant", "offline"]),
);

export async function listCalls(
  ctx: Ctx,
  runId: string,
  { position, after, notable, cursor = 0, limit }: CallQuery,
): Promise<Page<CallRow>> {
  const run = await findRun(ctx, runId);
  const attemptAt = (at: number) =>
    ctx.db
      .select({ pk: attempts.pk })
      .from(attempts)
      .where(and(eq(attempts.runPk, run.pk), eq(attempts.position, at)));
  const where = and(
    position === undefined ? undefined : inArray(calls.attemptPk, attemptAt(position)),
    after === undefined ? undefined : and(isNull(calls.attemptPk), eq(calls.afterPosition, after)),
    notable ? isNotable : undefined,
    gt(calls.pk, cursor),
  );
  return toPage(
    await selectCallRows(ctx, run, where, limit + 1),
    limit,
    ({ pk }) => pk,
    ({ row }) => row,
  );
}

async function loadCall(ctx: Ctx, runId: string, callId: string) {
  const run = await findRun(ctx, runId);
  const [found] = await selectCallRows(ctx, run, eq(calls.id, callId), 1);
  const [call] = found ? await ctx.db.select().from(calls).where(eq(calls.pk, found.pk)) : [];
  if (!found || !call) throw new Problem("not_found", "This run has no call with that id.");
  return {
    row: { ...found.row, passed_at: call.context.passed_at },
    fields: { args: call.args, edited_args: call.editedArgs, error: call.error, output: call.output },
  };
}

export async function getCall(ctx: Ctx, runId: string, callId: string): Promise<CallView> {
  const { row, fields } = await loadCall(ctx, runId, callId);
  return {
    ...row,
    args: excerpt(fields.args),
    edited_args: excerpt(fields.edited_args),
    error: excerpt(fields.error),
    output: excerpt(fields.output),
  };
}

export async function getCallField(
  ctx: Ctx,
  runId: string,
  callId: string,
  field: "args" | "edited_args" | "error" | "output",
): Promise<string> {
  return asText((await loadCall(ctx, runId, callId)).fields[field] ?? "");
}
