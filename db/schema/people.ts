import { boolean, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Role } from "@/lib/contract/projects";
import { internalKey, time, timeNow } from "./columns";
import { projects } from "./projects";

export const people = pgTable("people", {
  id: text().primaryKey(),
  name: text().notNull(),
  /** Admin of the install, and so of every project. */
  isAdmin: boolean().notNull().default(false),
  createdAt: timeNow(),
});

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
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.personId] }), index().on(table.personId)],
);

export const sessions = pgTable("sessions", {
  hash: text().primaryKey(),
  personId: personId(),
  expiresAt: time().notNull(),
});

export const loginLinks = pgTable("login_links", {
  hash: text().primaryKey(),
  personId: personId(),
  expiresAt: time().notNull(),
});
