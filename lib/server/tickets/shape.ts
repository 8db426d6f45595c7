import { and, eq, inArray } from "drizzle-orm";
import { type TicketRow, tickets } from "@/db/schema";
import { localTicketId } from "@/lib/addresses/task-url";
import type { Ticket } from "@/lib/contract/tickets";
import { MAX_BLOCKERS } from "@/lib/contract/tickets";
import { ageFinding } from "@/lib/rules/handoffs/chain";
import type { Ctx } from "@/lib/server/base/ctx";
import { blockersIn } from "@/lib/tickets/dependencies";

const localBlockersOf = ({ content, status }: TicketRow) =>
  content && status !== "WORK_STATUS_DONE"
    ? blockersIn(content.body)
        .slice(0, MAX_BLOCKERS)
        .flatMap((url) => localTicketId(url) ?? [])
    : [];

/** A handoff grows old with no write to mark the moment, so its age is judged at every read. */
function conditionNow({ condition, tipRecordedMs, updatedAt }: TicketRow): Ticket["condition"] {
  // A row from before that column was last changed when its handoff was written, or later.
  const isOld = ageFinding(tipRecordedMs ?? updatedAt.getTime(), new Date());
  return condition === "RESUME_CONDITION_READY" && isOld ? "RESUME_CONDITION_STALE" : condition;
}

/** Looks up what these rows depend on, in one query, and returns the function that shapes each of them. */
export async function ticketShaper(ctx: Ctx, rows: TicketRow[]): Promise<(row: TicketRow) => Ticket> {
  const blockers = [...new Set(rows.flatMap(localBlockersOf))];
  const finished = blockers.length
    ? await ctx.db
        .select({ id: tickets.id })
        .from(tickets)
        .where(
          and(
            eq(tickets.projectPk, ctx.actor.project.pk),
            eq(tickets.status, "WORK_STATUS_DONE"),
            inArray(tickets.id, blockers),
          ),
        )
    : [];
  const isFinished = new Set(finished.map(({ id }) => id));
  return (row) => ({
    id: row.id,
    task_url: row.url,
    source: row.content ? "holdpoint" : "github",
    title: row.title,
    status: row.status,
    condition: conditionNow(row),
    owner: row.owner,
    next_action: row.nextAction,
    blocker: row.blocker,
    waits_for: localBlockersOf(row).filter((id) => !isFinished.has(id)).length,
    handed_off_at: row.tipRecordedMs === null ? null : new Date(row.tipRecordedMs).toISOString(),
    updated_at: row.updatedAt.toISOString(),
  });
}

export const toTicket = async (ctx: Ctx, row: TicketRow) => (await ticketShaper(ctx, [row]))(row);
