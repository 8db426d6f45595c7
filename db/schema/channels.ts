import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { ChannelFilter, Delivery, SendResult } from "@/lib/contract/channels";
import type { JsonObject } from "@/lib/text/json";
import type { Notice } from "@/lib/wording/notice";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { projects } from "./projects";

export const channels = pgTable(
  "channels",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    projectPk: internalKey()
      .notNull()
      .references(() => projects.pk),
    name: text().notNull(),
    type: text().notNull(),
    leadsTo: text().notNull(),
    encrypted: text().notNull(),
    filter: exactJson<ChannelFilter>().notNull(),
    escalation: boolean().notNull(),
    /** It then gets only the reviews that wait for this team. */
    team: text(),
    disabled: boolean().notNull().default(false),
    lastResult: exactJson<SendResult>(),
  },
  (table) => [index().on(table.projectPk)],
);

/** The outbox. A row names its reviews and holds none of their text, which is read when it is sent. */
export const deliveries = pgTable(
  "deliveries",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    channelPk: internalKey()
      .notNull()
      .references(() => channels.pk, { onDelete: "cascade" }),
    runPk: internalKey(),
    /** The key or person that created the run, where the message announces reviews. */
    keyId: text(),
    ticketPk: internalKey(),
    type: text().$type<Exclude<Notice["type"], "test">>().notNull(),
    reviewIds: text().array().notNull(),
    /** The delivery whose message this one rewrites. */
    replacesPk: internalKey(),
    status: text().$type<Delivery["status"]>().notNull().default("pending"),
    attempts: integer().notNull().default(0),
    /** While a replica is sending it, the time at which another may take over. */
    dueAt: timeNow(),
    error: text(),
    /** The receipt that the channel's type gave. Only that type reads it. */
    sentAs: exactJson<JsonObject>(),
    createdAt: timeNow(),
    sentAt: time(),
  },
  (table) => [
    index("deliveries_due_by_channel").on(table.channelPk, table.dueAt).where(sql`status = 'pending'`),
    index("deliveries_troubled").on(table.channelPk, table.pk).where(sql`error is not null`),
    index("deliveries_of_key").on(table.channelPk, table.keyId, table.pk).where(sql`key_id is not null`),
    index().on(table.runPk, table.channelPk, table.pk),
  ],
);
