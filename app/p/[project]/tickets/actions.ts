"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { Handoff, ResumeQuery } from "@/lib/contract/handoffs";
import { parseInput } from "@/lib/contract/problem";
import { TicketSpec } from "@/lib/contract/tickets";
import * as board from "@/lib/server/tickets/board";
import { createTicket as create } from "@/lib/server/tickets/create-ticket";
import { postHandoffAfterReading } from "@/lib/server/tickets/handoffs";

export async function createTicket(project: string, spec: unknown) {
  return inProject(project, (ctx) => create(ctx, parseInput(TicketSpec, spec)));
}

export async function followTicket(project: string, url: string) {
  return inProject(
    project,
    async (ctx) => (await board.followTicket(ctx, parseInput(ResumeQuery, { task_url: url }).task_url)).id,
  );
}

export async function deleteTicket(project: string, id: string) {
  return inProject(project, (ctx) => board.deleteTicket(ctx, parseInput(Id, id)));
}

export async function writeHandoff(project: string, handoff: unknown) {
  return inProject(
    project,
    async (ctx) => (await postHandoffAfterReading(ctx, parseInput(Handoff, handoff))).condition,
  );
}
