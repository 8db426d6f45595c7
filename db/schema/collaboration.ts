import { pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { people } from "./people";
import { reviews } from "./reviews";

/** Kept apart from `reviews`, so that nothing which reads a review for an agent, the model, search or an export meets them. */
export const comments = pgTable(
  "comments",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    reviewPk: internalKey()
      .notNull()
      .references(() => reviews.pk, { onDelete: "cascade" }),
    authorId: text()
      .notNull()
      .references(() => people.id),
    /** Null once its author has removed it. */
    text: exactJson<string>(),
    mentionedIds: text().array().notNull(),
    requestId: text(),
    createdAt: timeNow(),
  },
  (table) => [uniqueIndex().on(table.reviewPk, table.authorId, table.requestId)],
);

/** Who has which card open. It has no foreign key, whose check would wait for a review that is being decided. */
export const openCards = pgTable(
  "open_cards",
  { reviewId: text().notNull(), personId: text().notNull(), until: time().notNull() },
  (table) => [primaryKey({ columns: [table.reviewId, table.personId] })],
);
