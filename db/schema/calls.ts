import { boolean, index, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import { attempts } from "./attempts";
import { exactJson, internalKey, primaryInternalKey, timeNow } from "./columns";
import { runPk } from "./runs";

export const calls = pgTable(
  "calls",
  {
    pk: primaryInternalKey(),
    runPk: runPk(),
    attemptPk: internalKey().references(() => attempts.pk),
    id: text().notNull(),
    tool: text().notNull(),
    summary: text().notNull(),
    sourceAgent: text(),
    args: exactJson<unknown>(),
    output: exactJson<unknown>(),
    /** Null until a result is known. */
    success: boolean(),
    createdAt: timeNow(),
  },
  (table) => [uniqueIndex().on(table.runPk, table.id), index().on(table.attemptPk, table.pk)],
);
