import { sql } from "drizzle-orm";
import { bigint, customType, timestamp } from "drizzle-orm/pg-core";
import { parseExact, stringifyExact } from "@/lib/text/json";

/** JSON kept as text: `jsonb` refuses NUL and half a surrogate pair, and reorders keys. */
export const exactJson = <Value>() =>
  customType<{ data: Value; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => stringifyExact(value),
    fromDriver: (text) => parseExact(text) as Value,
  })();

export const time = () => timestamp({ withTimezone: true, precision: 3 });

/** Not `now()`, which stands still while a transaction waits for a lock. */
export const dbNow = sql`clock_timestamp()`;

/** For finding what is due. Postgres uses no index to compare with a time that moves during the statement. */
export const statementTime = sql`statement_timestamp()`;

export const timeNow = () => time().notNull().default(dbNow);

/** A key that never leaves the server. `id` is always the name that the outside knows. */
export const internalKey = () => bigint({ mode: "number" });
export const primaryInternalKey = () => internalKey().primaryKey().generatedByDefaultAsIdentity();
