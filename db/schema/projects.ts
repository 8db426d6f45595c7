import { sql } from "drizzle-orm";
import { integer, pgTable, text } from "drizzle-orm/pg-core";
import type { Policy } from "@/lib/contract/policy";
import type { Mode } from "@/lib/contract/runs";
import { exactJson, primaryInternalKey, timeNow } from "./columns";

export const projects = pgTable("projects", {
  pk: primaryInternalKey(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  leastMode: text().$type<Mode>().notNull().default("supervised"),
  policy: exactJson<Pick<Policy, "rules" | "deadlines">>().notNull().default(sql`'{"rules":[],"deadlines":{}}'`),
  policyVersion: integer().notNull().default(0),
  createdAt: timeNow(),
});
