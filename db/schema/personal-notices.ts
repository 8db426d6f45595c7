import { boolean, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Cause, Place } from "@/lib/contract/personal-notices";
import { people } from "./people";

/** A row for each box that a person has ticked or cleared. The others have their default. */
export const noticeChoices = pgTable(
  "notice_choices",
  {
    personId: text()
      .notNull()
      .references(() => people.id),
    place: text().$type<Place>().notNull(),
    cause: text().$type<Cause>().notNull(),
    wanted: boolean().notNull(),
  },
  (table) => [primaryKey({ columns: [table.personId, table.place, table.cause] })],
);

/** One row: the VAPID pair by which push services know this install. */
export const pushKeys = pgTable("push_keys", {
  id: text().primaryKey(),
  encrypted: text().notNull(),
});
