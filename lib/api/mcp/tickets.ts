import { Handoff, ResumeQuery } from "@/lib/contract/handoffs";
import { TicketSpec } from "@/lib/contract/tickets";
import { createTicket } from "@/lib/server/tickets/create-ticket";
import { postHandoff, resumeHandoff } from "@/lib/server/tickets/handoffs";
import { mcpTool } from "./tool";

export const ticketTools = [
  mcpTool({
    name: "create_ticket",
    description: "Create a ticket for work that will outlive this session. Its task_url names it in handoffs.",
    input: TicketSpec,
    usesGitHub: true,
    call: createTicket,
  }),
  mcpTool({
    name: "write_handoff",
    description:
      "Pass unfinished work on: its status, what was decided, and the next action. WORK_STATUS_OPERATOR calls a person, and needs a blocker.",
    input: Handoff,
    usesGitHub: true,
    call: postHandoff,
  }),
  mcpTool({
    name: "resume_handoff",
    description:
      "Read a ticket's latest handoff before you work on it. Rely on it only if the condition is READY; that is no permission to act. Do not go on while its status is BLOCKED, OPERATOR or DONE, or unfinished_dependencies lists anything.",
    input: ResumeQuery,
    readOnly: true,
    usesGitHub: true,
    call: resumeHandoff,
  }),
];
