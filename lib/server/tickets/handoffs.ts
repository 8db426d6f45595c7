import { and, eq } from "drizzle-orm";
import { type TicketRow, tickets } from "@/db/schema";
import { localTicketId, ticketKeyOf } from "@/lib/addresses/task-url";
import type { Handoff, ResumeQuery, ResumeRecord } from "@/lib/contract/handoffs";
import { hasRole } from "@/lib/contract/projects";
import { type Actor, requireWriter } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { recordOf, resume } from "@/lib/tickets/resume";
import { type WriteOptions, writeHandoff } from "@/lib/tickets/write";
import { sourceOf } from "./sources";
import { boardColumns, noteHandoff, putOnBoard } from "./store";

function log(ctx: Services, what: string, actor: Actor, { condition, checkpoint }: ResumeRecord): void {
  ctx.log.info(
    { project: actor.project.slug, actor: actor.id, condition, trace_id: checkpoint?.trace_context?.trace_id },
    what,
  );
}

async function post(ctx: Ctx, handoff: Handoff, options?: WriteOptions): Promise<ResumeRecord> {
  requireWriter(ctx.actor);
  const record = await writeHandoff(sourceOf(ctx, handoff.task_url), handoff, options);
  const { issue, checkpoint: tip } = record;
  // A local handoff was noted in its own transaction. One on GitHub is noted by whichever try first sees it through.
  if (issue && tip?.id === handoff.id && !localTicketId(issue.html_url))
    await transact(ctx, (tx) => noteHandoff(tx, issue, tip));
  log(ctx, "handoff written", ctx.actor, record);
  return record;
}

export const postHandoff = (ctx: Ctx, handoff: Handoff) => post(ctx, handoff);

/** For a person on the ticket's page, whose handoff may follow only the one that the page showed. */
export const postHandoffAfterReading = (ctx: Ctx, handoff: Handoff) => post(ctx, handoff, { afterReading: true });

async function onBoard(ctx: Ctx, url: string): Promise<TicketRow | undefined> {
  const [ticket] = await ctx.db
    .select()
    .from(tickets)
    .where(and(eq(tickets.projectPk, ctx.actor.project.pk), eq(tickets.key, ticketKeyOf(url) ?? "")));
  return ticket;
}

/** Reads a ticket from its source, and brings the board up to date with what was read. */
export async function readTicket(ctx: Ctx, query: ResumeQuery) {
  const { actor } = ctx;
  const ticket = await onBoard(ctx, query.task_url);
  const { record, chain } = await resume(sourceOf(ctx, query.task_url), query);
  const { issue, checkpoint } = record;
  const mayAdd = actor.type === "agent" || hasRole(actor.role, "supervisor");
  if (!issue || (!ticket && !mayAdd)) return { record, chain, ticket };

  // The board is shared, so it ignores the revision and the age limit that this caller gave.
  const { condition } = checkpoint ? recordOf({ issue, chain, remarks: [], untrusted: [] }, {}) : record;
  const reading = { issue, checkpoint, condition };
  if (
    ticket &&
    Object.entries(boardColumns(reading)).every(([column, value]) => ticket[column as keyof TicketRow] === value)
  )
    return { record, chain, ticket };
  const shown = await transact(ctx, async (tx) => {
    const [now] = ticket
      ? await tx.db.select().from(tickets).where(eq(tickets.pk, ticket.pk)).for("no key update")
      : [];
    // If a handoff was written or the ticket removed since this read began, the read is out of date and is not stored.
    return ticket && now?.tipId !== ticket.tipId ? now : putOnBoard(tx, reading);
  });
  ctx.bus.publish([{ project: actor.project.pk }]);
  return { record, chain, ticket: shown };
}

export async function resumeHandoff(ctx: Ctx, query: ResumeQuery): Promise<ResumeRecord> {
  const { record } = await readTicket(ctx, query);
  log(ctx, "handoff resumed", ctx.actor, record);
  return record;
}
