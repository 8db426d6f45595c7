import { index, pgTable, text } from "drizzle-orm/pg-core";
import type { StoredMessageStatus } from "@/lib/contract/messages";
import { exactJson, primaryInternalKey, time, timeNow } from "./columns";
import { runPk } from "./runs";

/** What supervisors tell a running agent. A row changes only under its run's lock. */
export const runMessages = pgTable(
  "run_messages",
  {
    pk: primaryInternalKey(),
    id: text().notNull(),
    runPk: runPk(),
    requestId: text(),
    text: exactJson<string>().notNull(),
    author: text().notNull(),
    status: text().$type<StoredMessageStatus>().notNull().default("waiting"),
    /** The request whose reply carried it, so that a retry of that request, and no other, gets it again. */
    carrier: text(),
    createdAt: timeNow(),
    handedOverAt: time(),
    deliveredAt: time(),
  },
  (table) => [index().on(table.runPk, table.pk)],
);

export type MessageRow = typeof runMessages.$inferSelect;
