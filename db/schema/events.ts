import { index, pgTable, text } from "drizzle-orm/pg-core";
import type { ActorRef } from "@/lib/contract/fields";
import type { JsonObject } from "@/lib/contract/json";
import { exactJson, internalKey, primaryInternalKey, timeNow } from "./columns";

/** The audit log. It has no foreign keys, because it outlives what it describes. */
export const events = pgTable(
  "events",
  {
    pk: primaryInternalKey(),
    projectPk: internalKey(),
    runPk: internalKey(),
    reviewId: text(),
    type: text().notNull(),
    actorType: text().$type<ActorRef["type"]>().notNull(),
    actorId: text().notNull(),
    actorName: text().notNull(),
    data: exactJson<JsonObject>().notNull(),
    createdAt: timeNow(),
  },
  (table) => [index().on(table.projectPk, table.pk), index().on(table.runPk, table.type)],
);
