import { bigint, boolean, pgTable } from "drizzle-orm/pg-core";

/**
 * At most one row, which counts the changes to what anyone may do: revocations, roles, brakes and policies.
 * Only the function `holdpoint_lock_access` reads and writes it.
 */
export const accessVersion = pgTable("access_version", {
  single: boolean().primaryKey().default(true),
  version: bigint({ mode: "number" }).notNull(),
});
