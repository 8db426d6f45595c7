import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Budgets } from "@/lib/contract/budgets";
import type { ImportSource } from "@/lib/contract/imports";
import type { Mode } from "@/lib/contract/modes";
import type { RunDetails, RunStatus } from "@/lib/contract/runs";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { projects } from "./projects";
import { wordIndex } from "./search";

export const runs = pgTable(
  "runs",
  {
    pk: primaryInternalKey(),
    projectPk: internalKey()
      .notNull()
      .references(() => projects.pk),
    id: text().notNull(),
    /** The key or person that created the run. */
    creatorId: text().notNull(),
    /** The person for whom it works: the owner of the key that created it, or the person whose token did. */
    ownerId: text(),
    status: text().$type<RunStatus>().notNull().default("running"),
    paused: boolean().notNull().default(false),
    mode: text().$type<Mode>().notNull(),
    importedFrom: text().$type<ImportSource>(),
    details: exactJson<RunDetails>().notNull(),
    /** Cleaned and bounded for lists, as is `title`. The exact values are in `details`. */
    agent: text().notNull(),
    title: text().notNull(),
    repository: text(),
    /** The ticket that `details.task_url` names, in the form of `tickets.key`. */
    ticketKey: text(),
    stepCount: integer().notNull().default(0),
    attemptCount: integer().notNull().default(0),
    /** The limits to which people have raised its budgets. */
    extendedBudgets: exactJson<Budgets>(),
    /** Under a budget of minutes: how long it had worked by `workedUntil`. */
    workedMs: bigint({ mode: "number" }).notNull().default(0),
    workedUntil: time(),
    /** When its agent was last asked for its usage. */
    usageAskedAt: time(),
    /** How many messages wait for its agent. Null until the first is sent. */
    waitingMessages: integer(),
    createdAt: timeNow(),
    updatedAt: timeNow(),
    /** When its own agent last wrote. `updatedAt` also moves for a person. */
    seenAt: time(),
    endedAt: time(),
  },
  (table) => [
    uniqueIndex().on(table.id, table.projectPk),
    index().on(table.projectPk, table.createdAt, table.pk),
    index("runs_of_ticket").on(table.projectPk, table.ticketKey).where(sql`ticket_key is not null`),
    index("runs_running").on(table.projectPk).where(sql`status = 'running'`),
    wordIndex("runs"),
  ],
);

export type RunRow = typeof runs.$inferSelect;

export const runPk = () =>
  internalKey()
    .notNull()
    .references(() => runs.pk);
