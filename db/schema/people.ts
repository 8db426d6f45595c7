import { sql } from "drizzle-orm";
import { boolean, index, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Role } from "@/lib/contract/projects";
import { exactJson, internalKey, time, timeNow } from "./columns";
import { projects } from "./projects";

export const people = pgTable(
  "people",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    /** Admin of the install, and so of every project. */
    isAdmin: boolean().notNull().default(false),
    /** Issuer and subject identify someone who signs in by SSO. Their e-mail never does. */
    issuer: text(),
    subject: text(),
    email: text(),
    /** As of their last sign-in. */
    groups: exactJson<string[]>().notNull().default(sql`'[]'`),
    groupsLeftOut: boolean().notNull().default(false),
    /** Projects from which they were removed since then, and in which those groups give nothing. */
    removedFrom: exactJson<number[]>().notNull().default(sql`'[]'`),
    createdAt: timeNow(),
    lastSignedInAt: time(),
  },
  (table) => [uniqueIndex().on(table.issuer, table.subject)],
);

const personId = () =>
  text()
    .notNull()
    .references(() => people.id);

export const members = pgTable(
  "members",
  {
    projectPk: internalKey()
      .notNull()
      .references(() => projects.pk),
    personId: personId(),
    role: text().$type<Role>().notNull(),
    /** Someone may have a role from each, and then has the higher. */
    source: text().$type<"direct" | "group">().notNull().default("direct"),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.personId, table.source] }), index().on(table.personId)],
);

export const groupRoles = pgTable(
  "group_roles",
  {
    projectPk: internalKey()
      .notNull()
      .references(() => projects.pk),
    group: text().notNull(),
    role: text().$type<Role>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.group] })],
);

export const sessions = pgTable("sessions", {
  hash: text().primaryKey(),
  personId: personId(),
  expiresAt: time().notNull(),
});

export const loginLinks = pgTable("login_links", {
  hash: text().primaryKey(),
  issuedBy: text().notNull(),
  personId: personId(),
  expiresAt: time().notNull(),
});
