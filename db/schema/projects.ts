import { sql } from "drizzle-orm";
import { boolean, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { Mode } from "@/lib/contract/modes";
import type { StoredPolicy } from "@/lib/contract/policy";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";

export const projects = pgTable("projects", {
  pk: primaryInternalKey(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  leastMode: text().$type<Mode>().notNull().default("supervised"),
  policy: exactJson<StoredPolicy>().notNull().default(sql`'{"rules":[],"deadlines":{}}'`),
  policyVersion: integer().notNull().default(0),
  paused: boolean().notNull().default(false),
  createdAt: timeNow(),
  /** Only the demo's project is ever removed. Its row stays, because its audit log is sealed under its slug. */
  removedAt: time(),
});

export const projectPk = () =>
  internalKey()
    .notNull()
    .references(() => projects.pk);
