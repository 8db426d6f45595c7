import { and, desc, eq } from "drizzle-orm";
import { dbNow, type RunRow, runs, type TicketRow, tickets } from "@/db/schema";
import { ticketKeyOf } from "@/lib/addresses/task-url";
import type { Handoff, Issue, ResumeCondition } from "@/lib/contract/handoffs";
import { Problem } from "@/lib/contract/problem";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { announceHandoff } from "@/lib/server/outbox/announce";
import { oneLine } from "@/lib/text/plain";

export async function findTicket(ctx: Ctx, id: string): Promise<TicketRow> {
  const [ticket] = await ctx.db
    .select()
    .from(tickets)
    .where(and(eq(tickets.projectPk, ctx.actor.project.pk), eq(tickets.id, id)));
  if (!ticket) throw new Problem("not_found", "This project has no such ticket.");
  return ticket;
}

export async function ticketOfRun(
  ctx: Services,
  { projectPk, ticketKey }: RunRow,
): Promise<{ id: string; title: string } | null> {
  if (!ticketKey) return null;
  const [ticket] = await ctx.db
    .select({ id: tickets.id, title: tickets.title })
    .from(tickets)
    .where(and(eq(tickets.projectPk, projectPk), eq(tickets.key, ticketKey)));
  return ticket ?? null;
}

export const runsOf = (ticket: TicketRow) => and(eq(runs.projectPk, ticket.projectPk), eq(runs.ticketKey, ticket.key));

export type Reading = { issue: Issue; condition: ResumeCondition; checkpoint: Handoff | null };

/** A chain that is broken has no tip, and leaves the ticket where it was on the board. */
export function boardColumns({ issue, condition, checkpoint: tip }: Reading) {
  const [blocker] = tip?.blockers ?? [];
  return {
    title: oneLine(issue.title, 256),
    condition,
    ...(tip && {
      tipId: tip.id,
      tipRecordedMs: tip.recorded_at ? Date.parse(tip.recorded_at) : null,
      status: tip.status,
      owner: oneLine(tip.owner),
      nextAction: oneLine(tip.next_action),
      blocker: oneLine(blocker) || null,
    }),
  };
}

/** Puts a ticket on the board, as it was just read. */
export async function putOnBoard(tx: ActorTx, reading: Reading): Promise<TicketRow> {
  const url = reading.issue.html_url;
  const shown = boardColumns(reading);
  return only(
    await tx.db
      .insert(tickets)
      .values({ id: newId("tkt"), projectPk: tx.actor.project.pk, key: ticketKeyOf(url) ?? url, url, ...shown })
      .onConflictDoUpdate({ target: [tickets.projectPk, tickets.key], set: { ...shown, updatedAt: dbNow } })
      .returning(),
  );
}

/** What follows from a new handoff: the board, the event on its writer's run, and the notifications. */
export async function noteHandoff(tx: ActorTx, issue: Issue, handoff: Handoff): Promise<void> {
  const { actor } = tx;
  const ticket = await putOnBoard(tx, { issue, condition: "RESUME_CONDITION_READY", checkpoint: handoff });
  if (ticket.notedId === handoff.id) return;
  await tx.db.update(tickets).set({ notedId: handoff.id }).where(eq(tickets.pk, ticket.pk));
  const [run] = await tx.db
    .select()
    .from(runs)
    .where(and(runsOf(ticket), actor.type === "agent" ? eq(runs.creatorId, actor.id) : undefined))
    .orderBy(desc(runs.updatedAt))
    .limit(1);
  const data = {
    ticket_id: ticket.id,
    handoff_id: handoff.id,
    status: handoff.status,
    trace_id: handoff.trace_context?.trace_id,
  };
  tx.record({ type: "handoff.written", by: actor, projectPk: ticket.projectPk, run, data });
  if (handoff.status === "WORK_STATUS_OPERATOR") await announceHandoff(tx, ticket);
}
