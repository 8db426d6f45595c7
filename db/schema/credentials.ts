import { sql } from "drizzle-orm";
import { boolean, check, pgTable, text } from "drizzle-orm/pg-core";
import { internalKey, time, timeNow } from "./columns";
import { people } from "./people";
import { projects } from "./projects";

/** An agent key has a project; a personal token has a person. */
export const credentials = pgTable(
  "credentials",
  {
    id: text().primaryKey(),
    projectPk: internalKey().references(() => projects.pk),
    personId: text().references(() => people.id),
    /** The person for whom an agent key works. It gives the key none of their rights. */
    ownerId: text().references(() => people.id),
    name: text().notNull(),
    hash: text().notNull().unique(),
    hint: text().notNull(),
    paused: boolean().notNull().default(false),
    /** It is paused only because another key of its owner was when it was made. */
    pauseInherited: boolean().notNull().default(false),
    createdAt: timeNow(),
    lastUsedAt: time(),
    revokedAt: time(),
  },
  () => [check("credentials_one_owner", sql`(project_pk is null) <> (person_id is null)`)],
);
