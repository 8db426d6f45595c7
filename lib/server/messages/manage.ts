import { and, desc, eq, inArray, isNotNull, lt } from "drizzle-orm";
import { dbNow, type MessageRow, type RunRow, runMessages } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { Message, MessageInput, ReceiptInput } from "@/lib/contract/messages";
import { invalidField, Problem } from "@/lib/contract/problem";
import { requireRole, requireRunWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest, newId } from "@/lib/server/base/tokens";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { findRun, lockRun, noSuchRun, requireRunning } from "@/lib/server/runs/load";
import { hasHadMessages, ofRun, recountWaiting } from "./hand-over";

const MAX_WAITING = 20;

function toMessage(row: MessageRow, run: RunRow): Message {
  return {
    id: row.id,
    text: row.text,
    author: row.author,
    status: row.status === "waiting" && run.status !== "running" ? "run_ended" : row.status,
    created_at: row.createdAt.toISOString(),
    handed_over_at: row.handedOverAt?.toISOString() ?? null,
    delivered_at: row.deliveredAt?.toISOString() ?? null,
  };
}

function inRun<Result>(ctx: Ctx, id: string, work: (tx: ActorTx, run: RunRow) => Promise<Result>): Promise<Result> {
  return transact(ctx, async (tx) => {
    const run = await lockRun(tx, id);
    if (!run) throw noSuchRun();
    return work(tx, run);
  });
}

export async function sendMessage(ctx: Ctx, runId: string, { text, request_id }: MessageInput): Promise<Message> {
  const { actor } = ctx;
  requireRole(actor, "supervisor");
  return inRun(ctx, runId, async (tx, run) => {
    const [earlier] = request_id
      ? await tx.db
          .select()
          .from(runMessages)
          .where(and(ofRun(run), eq(runMessages.requestId, request_id)))
      : [];
    if (earlier?.text === text) return toMessage(earlier, run);
    if (earlier)
      throw invalidField("request_id", "An earlier try was sent, with other text. Send again to add this one.");
    if (run.importedFrom) throw new Problem("run_imported", "This run is imported history; no agent is at work in it.");
    requireRunning(run);
    if ((run.waitingMessages ?? 0) >= MAX_WAITING)
      throw new Problem("conflict", `${MAX_WAITING} messages already wait for this agent. Withdraw one first.`);

    const values = { id: newId("msg"), runPk: run.pk, requestId: request_id, text, author: actor.name };
    const row = only(await tx.db.insert(runMessages).values(values).returning());
    await recountWaiting(tx, run);
    tx.record({ type: "message.sent", by: actor, run, data: { id: row.id, digest: digest(text) } });
    return toMessage(row, run);
  });
}

export async function withdrawMessage(ctx: Ctx, runId: string, id: string): Promise<Message> {
  requireRole(ctx.actor, "supervisor");
  return inRun(ctx, runId, async (tx, run) => {
    const named = and(ofRun(run), eq(runMessages.id, id));
    const [row] = await tx.db.select().from(runMessages).where(named);
    if (!row) throw new Problem("not_found", "This run has no message with that id.");
    if (row.handedOverAt)
      throw new Problem("conflict", "This message was already handed to the agent. Send another to correct it.");
    if (row.status === "waiting") {
      await tx.db.update(runMessages).set({ status: "withdrawn" }).where(named);
      await recountWaiting(tx, run);
      tx.record({ type: "message.withdrawn", by: ctx.actor, run, data: { id } });
    }
    return toMessage({ ...row, status: "withdrawn" }, run);
  });
}

/** A client's word that its model has got these. It may come after the run's end. */
export function confirmMessages(ctx: Ctx, runId: string, { ids }: ReceiptInput): Promise<{ confirmed: number }> {
  return inRun(ctx, runId, async (tx, run) => {
    requireRunWriter(ctx.actor, run);
    const confirmed = await tx.db
      .update(runMessages)
      .set({ status: "delivered", deliveredAt: dbNow })
      .where(and(ofRun(run), inArray(runMessages.id, ids), eq(runMessages.status, "handed_over")))
      .returning({ id: runMessages.id });
    for (const data of confirmed) tx.record({ type: "message.delivered", by: ctx.actor, run, data });
    return { confirmed: confirmed.length };
  });
}

type PageWanted = { limit: number; cursor?: number };

/** Newest first. A key sees only what was handed over, so that a withdrawn message stays unsaid. */
export async function selectMessages(
  { db, actor }: Ctx,
  run: RunRow,
  { limit, cursor }: PageWanted,
): Promise<Page<Message>> {
  const visible = actor.type === "person" ? undefined : isNotNull(runMessages.handedOverAt);
  const rows = hasHadMessages(run)
    ? await db
        .select()
        .from(runMessages)
        .where(and(ofRun(run), visible, cursor ? lt(runMessages.pk, cursor) : undefined))
        .orderBy(desc(runMessages.pk))
        .limit(limit + 1)
    : [];
  return {
    items: rows.slice(0, limit).map((row) => toMessage(row, run)),
    next_cursor: rows.length > limit ? String(rows[limit - 1]?.pk) : null,
  };
}

export async function listMessages(ctx: Ctx, runId: string, page: PageWanted): Promise<Page<Message>> {
  return selectMessages(ctx, await findRun(ctx, runId), page);
}
