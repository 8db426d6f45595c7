import { pgTable, text } from "drizzle-orm/pg-core";
import type { Mode } from "@/lib/contract/runs";
import { primaryInternalKey, timeNow } from "./columns";

export const projects = pgTable("projects", {
  pk: primaryInternalKey(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  leastMode: text().$type<Mode>().notNull().default("supervised"),
  createdAt: timeNow(),
});
