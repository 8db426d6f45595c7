import { boolean, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { GrantStatus } from "@/lib/contract/grants";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { runPk } from "./runs";

export const grants = pgTable(
  "grants",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    projectPk: internalKey().notNull(),
    runPk: runPk(),
    taskId: text().notNull(),
    taskScopeId: text(),
    /** It also holds outside the task in which it was made. */
    wholeRun: boolean().notNull().default(false),
    scope: exactJson<{ key: string; words: string }>().notNull(),
    grantedBy: text().notNull(),
    reviewId: text().notNull(),
    uses: integer().notNull().default(0),
    maxUses: integer(),
    createdAt: timeNow(),
    expiresAt: time().notNull(),
    lastUsedAt: time(),
    endedAt: time(),
    endedBy: text().$type<Exclude<GrantStatus, "active" | "expired" | "used_up">>(),
  },
  (table) => [index().on(table.runPk, table.taskId), index().on(table.projectPk, table.pk)],
);
