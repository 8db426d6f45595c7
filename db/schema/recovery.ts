import { sql } from "drizzle-orm";
import { bigint, date, index, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Counter, Episode } from "@/lib/contract/recovery";
import { exactJson, internalKey, primaryInternalKey } from "./columns";
import { runPk } from "./runs";

/** What a run's tasks share of the state in lib/rules/recovery. It changes only under the run's lock. */
export const recoveries = pgTable("recoveries", { runPk: runPk().primaryKey(), state: exactJson<unknown>().notNull() });

/** The rest of that state. Each task has a row, so that a call costs the same however many sub-agents its run has had. */
export const taskEpisodes = pgTable(
  "task_episodes",
  { pk: primaryInternalKey(), runPk: runPk(), taskId: text().notNull(), state: exactJson<unknown>().notNull() },
  (table) => [uniqueIndex().on(table.runPk, table.taskId)],
);

/** The requests that have started an episode, kept so that a retry starts no second one. */
export const episodeRequests = pgTable(
  "episode_requests",
  { runPk: runPk(), requestId: text().notNull(), reason: text().notNull(), episode: exactJson<Episode>().notNull() },
  (table) => [primaryKey({ columns: [table.runPk, table.requestId] })],
);

/** A row for each run and day, so that no two runs wait on one row. It outlives the run. */
export const counters = pgTable(
  "counters",
  {
    projectPk: internalKey().notNull(),
    runPk: internalKey().notNull(),
    day: date().notNull().default(sql`(now() at time zone 'utc')::date`),
    name: text().$type<Counter>().notNull(),
    value: bigint({ mode: "number" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.runPk, table.day, table.name] }), index().on(table.projectPk, table.day)],
);
