import { pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import { time, timeNow } from "./columns";
import { people } from "./people";

const personId = () =>
  text()
    .primaryKey()
    .references(() => people.id);

/** The Slack account whose clicks count as a person's. */
export const slackLinks = pgTable(
  "slack_links",
  {
    personId: personId(),
    workspaceId: text().notNull(),
    userId: text().notNull(),
    userName: text().notNull(),
    createdAt: timeNow(),
  },
  (table) => [uniqueIndex().on(table.workspaceId, table.userId)],
);

/** A link that a person has begun. The account is set once somebody has typed the code in Slack. */
export const slackLinkCodes = pgTable("slack_link_codes", {
  personId: personId(),
  hash: text().notNull().unique(),
  expiresAt: time().notNull(),
  userId: text(),
  userName: text(),
});
