import { bigint, index, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { ResumeCondition, WorkStatus } from "@/lib/contract/handoffs";
import type { Receipt } from "@/lib/contract/tickets";
import { exactJson, internalKey, primaryInternalKey, timeNow } from "./columns";
import { projectPk } from "./projects";

/** A ticket that is kept here; or, for one on GitHub, what the board shows of it. */
export const tickets = pgTable(
  "tickets",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    projectPk: projectPk(),
    /** See `ticketKeyOf`. */
    key: text().notNull(),
    url: text().notNull(),
    /** Null if GitHub has it. */
    content: exactJson<{ title: string; body: string }>(),
    title: text().notNull(),
    status: text().$type<WorkStatus>().notNull().default("WORK_STATUS_QUEUED"),
    condition: text().$type<ResumeCondition>().notNull().default("RESUME_CONDITION_MISSING"),
    tipId: text(),
    /** When the latest handoff says it was written. A number, since its writer may name a year that Postgres refuses. */
    tipRecordedMs: bigint({ mode: "number" }),
    /** The latest handoff that was logged and announced. */
    notedId: text(),
    owner: text(),
    nextAction: text(),
    blocker: text(),
    updatedAt: timeNow(),
  },
  (table) => [uniqueIndex().on(table.projectPk, table.key), index().on(table.projectPk, table.status, table.pk)],
);

export type TicketRow = typeof tickets.$inferSelect;

/** The handoffs of tickets that are kept here, each as the comment that it would be on GitHub. */
export const handoffs = pgTable(
  "handoffs",
  {
    ticketPk: internalKey()
      .notNull()
      .references(() => tickets.pk, { onDelete: "cascade" }),
    id: text().notNull(),
    /** Empty in the first. It is unique, so that a chain cannot fork. */
    predecessorId: text().notNull(),
    comment: text().notNull(),
    author: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.ticketPk, table.id] }),
    uniqueIndex().on(table.ticketPk, table.predecessorId),
  ],
);

/** Written before a ticket is created, since GitHub would create it again for a retry. */
export const ticketRequests = pgTable(
  "ticket_requests",
  {
    projectPk: projectPk(),
    requestId: text().notNull(),
    digest: text().notNull(),
    ticketId: text(),
    receipt: exactJson<Receipt>(),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.requestId] })],
);
