import { and, desc, eq, lt } from "drizzle-orm";
import { projects, runs, ticketRequests, tickets } from "@/db/schema";
import { tidyTaskUrl } from "@/lib/addresses/task-url";
import type { Page } from "@/lib/contract/fields";
import { invalidField } from "@/lib/contract/problem";
import type { Ticket, TicketQuery, TicketView } from "@/lib/contract/tickets";
import { projectsOf } from "@/lib/server/access/enter-project";
import { type Person, requireRole, requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { toPage } from "@/lib/server/base/queries";
import { transact } from "@/lib/server/base/transaction";
import { readTicket } from "./handoffs";
import { ticketShaper, toTicket } from "./shape";
import { findTicket, runsOf } from "./store";

/** Newest first. */
export async function listTickets(ctx: Ctx, { status, cursor, limit }: TicketQuery): Promise<Page<Ticket>> {
  const rows = await ctx.db
    .select()
    .from(tickets)
    .where(
      and(
        eq(tickets.projectPk, ctx.actor.project.pk),
        status && eq(tickets.status, status),
        cursor === undefined ? undefined : lt(tickets.pk, cursor),
      ),
    )
    .orderBy(desc(tickets.pk))
    .limit(limit + 1);
  return toPage(rows, limit, ({ pk }) => pk, await ticketShaper(ctx, rows));
}

export const getTicket = async (ctx: Ctx, id: string): Promise<Ticket> => toTicket(ctx, await findTicket(ctx, id));

export async function viewTicket(ctx: Ctx, id: string): Promise<TicketView> {
  const known = await findTicket(ctx, id);
  const { record, chain, ticket = known } = await readTicket(ctx, { task_url: known.url });
  const itsRuns = await ctx.db
    .select({ id: runs.id, title: runs.title, agent: runs.agent, status: runs.status })
    .from(runs)
    .where(runsOf(known))
    .orderBy(desc(runs.pk))
    .limit(20);
  return { ticket: await toTicket(ctx, ticket), resume: record, chain: chain.slice(-100), runs: itsRuns };
}

/** Puts an issue that already exists on the board. */
export async function followTicket(ctx: Ctx, pastedUrl: string): Promise<Ticket> {
  requireWriter(ctx.actor);
  const { record, ticket } = await readTicket(ctx, { task_url: tidyTaskUrl(pastedUrl) });
  if (!ticket) throw invalidField("task_url", record.findings.join(" "));
  return toTicket(ctx, ticket);
}

/** A ticket that is kept here goes with all its handoffs. One on GitHub only leaves the board. */
export async function deleteTicket(ctx: Ctx, id: string): Promise<Ticket> {
  requireRole(ctx.actor, "admin");
  const ticket = await findTicket(ctx, id);
  await transact(ctx, async (tx) => {
    await tx.db.delete(tickets).where(eq(tickets.pk, ticket.pk));
    await tx.db
      .delete(ticketRequests)
      .where(and(eq(ticketRequests.projectPk, ticket.projectPk), eq(ticketRequests.ticketId, id)));
    tx.record({ type: "ticket.deleted", by: ctx.actor, projectPk: ticket.projectPk, data: { ticket_id: id } });
  });
  return toTicket(ctx, ticket);
}

/** The slug of a ticket's project, if this person may read it. */
export async function projectOfTicket(ctx: Ctx<Person>, id: string): Promise<string | undefined> {
  if (!/^tkt_\w+$/.test(id)) return undefined;
  const owner = ctx.db.select({ pk: tickets.projectPk }).from(tickets).where(eq(tickets.id, id));
  return (await projectsOf(ctx, eq(projects.pk, owner)))[0]?.slug;
}
