import { bigint, doublePrecision, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { attempts } from "./attempts";
import { internalKey, timeNow } from "./columns";
import { runPk } from "./runs";

const tokens = () => bigint({ mode: "number" }).notNull();

/** What one attempt spent on one model. */
export const usage = pgTable(
  "usage",
  {
    projectPk: internalKey().notNull(),
    runPk: runPk(),
    attemptPk: internalKey()
      .notNull()
      .references(() => attempts.pk),
    model: text().notNull(),
    inputTokens: tokens(),
    outputTokens: tokens(),
    cacheReadTokens: tokens(),
    cacheWriteTokens: tokens(),
    /** At the price known when it was recorded. Null if none was. */
    costUsd: doublePrecision(),
    /** For imported history, when the step began. */
    recordedAt: timeNow(),
  },
  (table) => [
    primaryKey({ columns: [table.attemptPk, table.model] }),
    index().on(table.runPk),
    index().on(table.projectPk, table.recordedAt),
  ],
);
