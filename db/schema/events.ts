import { sql } from "drizzle-orm";
import { index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { ActorRef } from "@/lib/contract/fields";
import type { JsonObject } from "@/lib/text/json";
import { exactJson, internalKey, primaryInternalKey, timeNow } from "./columns";

/** The audit log. It has no foreign keys, because it outlives what it describes. */
export const events = pgTable(
  "events",
  {
    pk: primaryInternalKey(),
    projectPk: internalKey().notNull(),
    /** Its place in the project's chain, once it is sealed. */
    seq: internalKey(),
    runId: text(),
    runPk: internalKey(),
    reviewId: text(),
    type: text().notNull(),
    actorType: text().$type<ActorRef["type"]>().notNull(),
    actorId: text().notNull(),
    actorName: text().notNull(),
    data: exactJson<JsonObject>().notNull(),
    createdAt: timeNow(),
  },
  (table) => [
    index().on(table.projectPk, table.pk),
    index().on(table.runPk, table.type),
    // For a filter on a rare type. Agents' routine work is left out, so that it pays for no further index.
    index("events_notable")
      .on(table.projectPk, table.type, table.pk)
      .where(sql`type not in ('step.pre', 'step.post', 'call.proposed', 'call.observed')`),
    index("events_chain").on(table.projectPk, table.seq).where(sql`seq is not null`),
    index("events_unsealed").on(table.pk).where(sql`seq is null`),
  ],
);

/** A signature over a batch of events. See lib/rules/audit. */
export const seals = pgTable(
  "seals",
  {
    projectPk: internalKey().notNull(),
    lastSeq: internalKey().notNull(),
    seal: exactJson<{ from: number; to: number; hash: string; signature: string }>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.lastSeq] })],
);
