import { pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { projectPk } from "./projects";

/** Rules and channels refer to a team by its name. */
export const teams = pgTable(
  "teams",
  {
    projectPk: projectPk(),
    name: text().notNull(),
    memberIds: text().array().notNull(),
    groups: text().array().notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.name] })],
);
