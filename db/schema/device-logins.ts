import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { internalKey, time } from "./columns";
import { people } from "./people";
import { projects } from "./projects";

/** A `holdpoint login` that is under way. Its key is made only when the machine collects it, so no secret waits here. */
export const deviceLogins = pgTable("device_logins", {
  /** Of the device code, which only the machine knows. */
  hash: text().primaryKey(),
  userCode: text().notNull().unique(),
  /** What the machine calls itself. */
  machine: text().notNull(),
  /** Where its request came from. */
  address: text().notNull(),
  status: text().$type<"pending" | "confirmed" | "refused">().notNull().default("pending"),
  personId: text().references(() => people.id),
  projectPk: internalKey().references(() => projects.pk),
  intervalSeconds: integer().notNull(),
  polledAt: time(),
  expiresAt: time().notNull(),
});

/** How many wrong codes each person has entered since `since`. */
export const wrongCodes = pgTable("wrong_codes", {
  personId: text()
    .primaryKey()
    .references(() => people.id),
  count: integer().notNull(),
  since: time().notNull(),
});
