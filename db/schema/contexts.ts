import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { SnapshotLine, SnapshotState } from "@/lib/contract/contexts";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { projectPk } from "./projects";

export const contexts = pgTable(
  "contexts",
  { pk: primaryInternalKey(), projectPk: projectPk(), name: text().notNull(), updatedAt: timeNow() },
  (table) => [uniqueIndex().on(table.projectPk, table.name)],
);

export type ContextRow = typeof contexts.$inferSelect;

const contextPk = () =>
  internalKey()
    .notNull()
    .references(() => contexts.pk, { onDelete: "cascade" });

/** The columns by which a retried request is recognised. */
const ofRequest = () => ({ requestId: text(), requestDigest: text() });

export const snapshots = pgTable(
  "snapshots",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    contextPk: contextPk(),
    state: exactJson<SnapshotState>().notNull(),
    /** Masked and bounded, for lists. */
    line: exactJson<Pick<SnapshotLine, "agent" | "notes" | "phase">>().notNull(),
    tokens: integer().notNull(),
    /** The run whose words it holds, if only by carrying them over, and which of its tasks are that run's. */
    runPk: internalKey(),
    runTaskIds: exactJson<string[]>().notNull(),
    ...ofRequest(),
    createdAt: timeNow(),
  },
  (table) => [
    index().on(table.contextPk, table.pk),
    uniqueIndex().on(table.contextPk, table.requestId),
    index("snapshots_of_run").on(table.runPk).where(sql`run_pk is not null`),
  ],
);

export type SnapshotRow = typeof snapshots.$inferSelect;

export const instructions = pgTable(
  "instructions",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    contextPk: contextPk(),
    text: exactJson<string>().notNull(),
    priority: integer().notNull(),
    addedBy: text().notNull(),
    ...ofRequest(),
    /** The request that popped it. */
    takenBy: text(),
    leasedUntil: time(),
    /** A row that has left the queue stays for a while, to answer retries. */
    gone: boolean().notNull().default(false),
    changedAt: timeNow(),
    createdAt: timeNow(),
  },
  (table) => [
    index().on(table.contextPk, table.gone, table.priority.desc(), table.pk),
    uniqueIndex().on(table.contextPk, table.requestId),
  ],
);
