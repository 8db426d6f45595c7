import { and, eq, gt, sql } from "drizzle-orm";
import { calls } from "@/db/schema";
import type { LoggedCall } from "@/lib/contract/calls";
import type { Page, PageQuery } from "@/lib/contract/fields";
import type { Ctx } from "@/lib/server/base/ctx";
import { fitReply } from "@/lib/server/base/queries";
import { findRun } from "@/lib/server/runs/load";

/** A run's calls with their exact arguments, oldest first. */
export async function getCallLog(ctx: Ctx, runId: string, query: PageQuery): Promise<Page<LoggedCall>> {
  const { db } = ctx;
  const run = await findRun(ctx, runId);
  const remaining = and(eq(calls.runPk, run.pk), gt(calls.pk, query.cursor ?? 0));
  const sizes = await db
    .select({ bytes: sql<number>`coalesce(octet_length(${calls.args}), 0)` })
    .from(calls)
    .where(remaining)
    .orderBy(calls.pk)
    .limit(query.limit + 1);
  const { pk, id, tool, args, editedArgs, context, route, reason, wouldBe, success, error, createdAt } = calls;
  const rows = await db
    .select({ pk, id, tool, args, editedArgs, context, route, reason, wouldBe, success, error, createdAt })
    .from(calls)
    .where(remaining)
    .orderBy(calls.pk)
    .limit(
      fitReply(
        sizes.map(({ bytes }) => bytes),
        query.limit,
      ),
    );
  const items = rows.map((call) => ({
    session: run.id,
    call_id: call.id,
    tool: call.tool,
    args: call.args,
    edited_args: call.editedArgs ?? undefined,
    cwd: call.context.cwd,
    root: run.details.workspace,
    checkouts: call.context.checkouts,
    route: call.route,
    ok: call.success,
    timestamp: call.createdAt.toISOString(),
    error: call.error ?? undefined,
    offline:
      call.reason === "offline"
        ? { passed_at: call.context.passed_at, would_be: call.wouldBe?.route ?? "allow" }
        : undefined,
  }));
  return { items, next_cursor: sizes.length > rows.length ? String(rows.at(-1)?.pk) : null };
}
