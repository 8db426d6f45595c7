import { and, eq } from "drizzle-orm";
import { type TicketRow, tickets } from "@/db/schema";
import { localTicketId, ticketKeyOf } from "@/lib/addresses/task-url";
import type { Handoff, ResumeQuery, ResumeRecord } from "@/lib/contract/handoffs";
import { hasRole } from "@/lib/contract/projects";
import { type Actor, requireWriter } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";
import { runtime } from "@/lib/server/runtime";
import { recordOf, resume } from "@/lib/tickets/resume";
import { type WriteOptions, writeHandoff } from "@/lib/tickets/write";
import { sourceOf } from "./sources";
import { boardColumns, noteHandoff, putOnBoard } from "./store";

function log(what: string, actor: Actor, { condition, checkpoint }: ResumeRecord): void {
  runtime().log.info(
    { project: actor.project.slug, actor: actor.id, condition, trace_id: checkpoint?.trace_context?.trace_id },
    what,
  );
}

async function post(actor: Actor, handoff: Handoff, options?: WriteOptions): Promise<ResumeRecord> {
  requireWriter(actor);
  const record = await writeHandoff(sourceOf(actor, handoff.task_url), handoff, options);
  const { issue, checkpoint: tip } = record;
  // A local handoff was noted in its own transaction. One on GitHub is noted by whichever try first sees it through.
  if (issue && tip?.id === handoff.id && !localTicketId(issue.html_url))
    await transact((tx) => noteHandoff(tx, actor, issue, tip));
  log("handoff written", actor, record);
  return record;
}

export const postHandoff = (actor: Actor, handoff: Handoff) => post(actor, handoff);

/** For a person on the ticket's page, whose handoff may follow only the one that the page showed. */
export const postHandoffAfterReading = (actor: Actor, handoff: Handoff) => post(actor, handoff, { afterReading: true });

async function onBoard(actor: Actor, url: string): Promise<TicketRow | undefined> {
  const [ticket] = await runtime()
    .db.select()
    .from(tickets)
    .where(and(eq(tickets.projectPk, actor.project.pk), eq(tickets.key, ticketKeyOf(url) ?? "")));
  return ticket;
}

/** Reads a ticket from its source, and brings the board up to date with what was read. */
export async function readTicket(actor: Actor, query: ResumeQuery) {
  const ticket = await onBoard(actor, query.task_url);
  const { record, chain } = await resume(sourceOf(actor, query.task_url), query);
  const { issue, checkpoint } = record;
  const mayAdd = actor.type === "agent" || hasRole(actor.role, "supervisor");
  if (!issue || (!ticket && !mayAdd)) return { record, chain, ticket };

  // The board is not about one caller's revision or patience.
  const { condition } = checkpoint ? recordOf({ issue, chain, remarks: [], untrusted: [] }, {}) : record;
  const reading = { issue, checkpoint, condition };
  if (
    ticket &&
    Object.entries(boardColumns(reading)).every(([column, value]) => ticket[column as keyof TicketRow] === value)
  )
    return { record, chain, ticket };
  const shown = await transact(async (tx) => {
    const [now] = ticket
      ? await tx.db.select().from(tickets).where(eq(tickets.pk, ticket.pk)).for("no key update")
      : [];
    // A handoff that was written, or a removal, since this read began is newer than it.
    return ticket && now?.tipId !== ticket.tipId ? now : putOnBoard(tx, actor, reading);
  });
  runtime().bus.publish([{ project: actor.project.pk }]);
  return { record, chain, ticket: shown };
}

export async function resumeHandoff(actor: Actor, query: ResumeQuery): Promise<ResumeRecord> {
  const { record } = await readTicket(actor, query);
  log("handoff resumed", actor, record);
  return record;
}
