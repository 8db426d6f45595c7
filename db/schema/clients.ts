import { pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import { timeNow } from "./columns";
import { credentials } from "./credentials";

/** One harness on one machine that has called with an agent key. What it did not say of itself is empty. */
export const clients = pgTable(
  "clients",
  {
    id: text().primaryKey(),
    keyId: text()
      .notNull()
      .references(() => credentials.id),
    harness: text().notNull(),
    machine: text().notNull(),
    version: text().notNull(),
    /** The run to which it last wrote. Retention may have removed that run since. */
    runId: text(),
    firstSeenAt: timeNow(),
    lastSeenAt: timeNow(),
  },
  (table) => [uniqueIndex().on(table.keyId, table.harness, table.machine)],
);
