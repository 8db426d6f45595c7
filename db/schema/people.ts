import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { SignInMethod } from "@/lib/contract/account";
import type { Role } from "@/lib/contract/projects";
import { exactJson, internalKey, time, timeNow } from "./columns";
import { projects } from "./projects";

export const people = pgTable(
  "people",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    /** Empty until they are renamed; then every name that they have had, since a run may act for them under any. */
    knownAs: exactJson<string[]>().notNull().default(sql`'[]'`),
    /** Admin of the install, and so of every project. */
    isAdmin: boolean().notNull().default(false),
    /** Issuer and subject identify someone who signs in by SSO. Their e-mail never does. */
    issuer: text(),
    subject: text(),
    email: text(),
    /** As of their last sign-in. */
    groups: exactJson<string[]>().notNull().default(sql`'[]'`),
    groupsLeftOut: boolean().notNull().default(false),
    /** Projects from which they were removed, and in which those groups give nothing until an admin restores them. */
    removedFrom: exactJson<number[]>().notNull().default(sql`'[]'`),
    /** A removed admin of the install, whose groups give nothing anywhere. */
    removedFromInstall: boolean().notNull().default(false),
    createdAt: timeNow(),
    lastSignedInAt: time(),
    away: boolean().notNull().default(false),
    awayUntil: time(),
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
  method: text().$type<SignInMethod>(),
  device: text(),
  lastSeenAt: time(),
  expiresAt: time().notNull(),
});

export const passwords = pgTable("passwords", {
  personId: personId().primaryKey(),
  /** In lower case: their own e-mail address, or a name without an @. */
  username: text().notNull().unique(),
  hash: text().notNull(),
});

/** Recent tries at a password, by a digest of the username, whether or not anyone has it. */
export const passwordTries = pgTable("password_tries", {
  key: text().primaryKey(),
  count: integer().notNull(),
  until: time().notNull(),
});

export const loginLinks = pgTable("login_links", {
  hash: text().primaryKey(),
  issuedBy: text().notNull(),
  personId: personId(),
  expiresAt: time().notNull(),
});
