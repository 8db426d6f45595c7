import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { EvidenceSummary, Sightings } from "@/lib/contract/evidence";
import type { Reason, Trigger } from "@/lib/contract/reviews";
import type { JsonObject } from "@/lib/text/json";
import { exactJson, primaryInternalKey, time, timeNow } from "./columns";
import { runPk } from "./runs";
import { wordIndex } from "./search";

export const attempts = pgTable(
  "attempts",
  {
    pk: primaryInternalKey(),
    runPk: runPk(),
    stepId: text().notNull(),
    attempt: integer().notNull(),
    /** Among all attempts of the run, from 1. */
    position: integer().notNull(),
    stepNumber: integer().notNull(),
    title: text().notNull(),
    pre: exactJson<JsonObject>(),
    post: exactJson<JsonObject>(),
    reportedReconcile: exactJson<JsonObject>(),
    reportedSupervise: exactJson<JsonObject>(),
    /** What the harness saw besides the calls. */
    sightings: exactJson<Omit<Sightings, "usage">>(),
    /** When the tree in `sightings` was sent. A call that changes something later puts it out of date. */
    treeSeenAt: time(),
    /** Its evidence in brief. While this is null, that is worked out when it is read. */
    summary: exactJson<EvidenceSummary>(),
    /** A digest of each phase as it was sent, which tells a retry from different content. */
    digests: exactJson<Record<string, string>>().notNull(),
    triggers: exactJson<Trigger[]>(),
    /** A trigger fired, or the agent's own supervisor objected. */
    flagged: boolean().notNull().default(false),
    /** The agent said that it met its commitment. */
    confirmed: boolean().notNull().default(false),
    /** The first reason for which its report would have waited for a person, but for a pilot. */
    wouldAsk: text().$type<Reason>(),
    /** The latest review of the attempt. */
    reviewId: text(),
    superseded: boolean().notNull().default(false),
    startedAt: timeNow(),
    reportedAt: time(),
  },
  (table) => [
    uniqueIndex().on(table.runPk, table.stepId, table.attempt),
    index().on(table.runPk, table.position),
    index("attempts_open").on(table.runPk, table.position).where(sql`post is null and not superseded`),
    index("attempts_flagged").on(table.runPk).where(sql`flagged`),
    index().on(table.startedAt, table.pk),
    wordIndex("attempts"),
  ],
);

export type AttemptRecord = typeof attempts.$inferSelect;
