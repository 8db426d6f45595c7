import { index, numeric, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { internalKey, time, timeNow } from "./columns";

/**
 * What one call added to a rule's limit. It names no run and holds only keyed digests, so it can outlast the erasing or
 * removal of its run, which would otherwise make room in a window that is still open.
 */
export const limitUses = pgTable(
  "limit_uses",
  {
    projectPk: internalKey().notNull(),
    /** Of what the rule counts. */
    ruleDigest: text().notNull(),
    /** Of the project, the rule and the value of its `per` argument: the uses that are added up together. */
    tallyDigest: text().notNull(),
    callDigest: text().notNull(),
    amount: numeric().notNull(),
    createdAt: timeNow(),
    /** When the sweep looks at it. It stays if its rule's window has grown meanwhile. */
    sweepAt: time().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.callDigest, table.tallyDigest] }),
    index().on(table.tallyDigest, table.createdAt),
    index().on(table.sweepAt),
  ],
);
