import { sql } from "drizzle-orm";
import { boolean, check, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { ChannelFilter, Delivery, SendResult } from "@/lib/contract/channels";
import type { Cause } from "@/lib/contract/personal-notices";
import type { JsonObject } from "@/lib/text/json";
import type { Notice } from "@/lib/wording/notice";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { people, sessions } from "./people";
import { projects } from "./projects";

/** A channel belongs to a project, or is a device of one person. */
export const channels = pgTable(
  "channels",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    projectPk: internalKey().references(() => projects.pk),
    personId: text().references(() => people.id),
    /** The session that the device last used. Signing out of it removes the device. */
    sessionHash: text().references(() => sessions.hash, { onDelete: "cascade" }),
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
  (table) => [
    index().on(table.projectPk),
    index().on(table.personId),
    check("channels_one_owner", sql`(project_pk is null) <> (person_id is null)`),
  ],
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
    /** Set on a message for one person, with why they get it and whose act it reports. */
    personId: text(),
    cause: text().$type<Cause>(),
    byId: text(),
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
