import { z } from "zod";
import { pageOf } from "@/lib/contract/fields";
import { Handoff, ResumeQuery, ResumeRecord } from "@/lib/contract/handoffs";
import { Receipt, Ticket, TicketQuery, TicketSpec, TicketView } from "@/lib/contract/tickets";
import { deleteTicket, followTicket, getTicket, listTickets, viewTicket } from "@/lib/server/tickets/board";
import { createTicket } from "@/lib/server/tickets/create-ticket";
import { postHandoff, resumeHandoff } from "@/lib/server/tickets/handoffs";
import { IdParams, route } from "../route";

export const ticketRoutes = [
  route({
    method: "POST",
    path: "/handoffs",
    summary: "Add the next handoff to a ticket",
    body: Handoff,
    reply: ResumeRecord,
    handle: (ctx, { body }) => postHandoff(ctx, body),
  }),
  route({
    method: "GET",
    path: "/handoffs/resume",
    summary: "Learn whether a ticket's latest handoff is current",
    query: z.object(ResumeQuery.shape),
    reply: ResumeRecord,
    handle: (ctx, { query }) => resumeHandoff(ctx, query),
  }),
  route({
    method: "POST",
    path: "/tickets",
    summary: "Create a ticket, here or on GitHub",
    body: TicketSpec,
    reply: Receipt,
    status: 201,
    handle: (ctx, { body }) => createTicket(ctx, body),
  }),
  route({
    method: "POST",
    path: "/tickets/follow",
    summary: "Put an issue on the board",
    body: ResumeQuery.pick({ task_url: true }),
    reply: Ticket,
    handle: (ctx, { body }) => followTicket(ctx, body.task_url),
  }),
  route({
    method: "GET",
    path: "/tickets",
    summary: "List tickets, newest first",
    query: TicketQuery,
    reply: pageOf(Ticket),
    handle: (ctx, { query }) => listTickets(ctx, query),
  }),
  route({
    method: "GET",
    path: "/tickets/{id}",
    summary: "Read a ticket as the board has it",
    params: IdParams,
    reply: Ticket,
    handle: (ctx, { params }) => getTicket(ctx, params.id),
  }),
  route({
    method: "GET",
    path: "/tickets/{id}/view",
    summary: "Read a ticket from its source, with its chain and runs",
    params: IdParams,
    reply: TicketView,
    handle: (ctx, { params }) => viewTicket(ctx, params.id),
  }),
  route({
    method: "DELETE",
    path: "/tickets/{id}",
    summary: "Remove a ticket; one on GitHub only leaves the board",
    params: IdParams,
    reply: Ticket,
    handle: (ctx, { params }) => deleteTicket(ctx, params.id),
  }),
];
