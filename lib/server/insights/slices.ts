import { setImmediate } from "node:timers/promises";
import { type AnyColumn, and, gt, lte, type SQL } from "drizzle-orm";
import type { Db } from "@/db/database";

/**
 * The embedded database has one connection, so every agent waits while a statement reads this many rows.
 * On Postgres nobody waits, and a statement need only end well before its deadline.
 */
export const sliceRowsOf = ({ connection }: Db): number => (connection.isOnlySession ? 20_000 : 200_000);

/**
 * Conditions that split a long read into ranges of `column`. Given the condition for what is still unread, `endOf`
 * finds the column's value a slice further on, or nothing if less than a slice is left.
 */
export async function* slicesBy<Value>(
  column: AnyColumn,
  endOf: (unread: SQL | undefined) => Promise<{ end: Value }[]>,
): AsyncGenerator<SQL | undefined> {
  for (let unread: SQL | undefined; ; ) {
    const [last] = await endOf(unread);
    yield and(unread, last && lte(column, last.end));
    if (!last) return;
    unread = gt(column, last.end);
    // The embedded database never waits for the network, so nothing else would let in the requests that have arrived.
    await setImmediate();
  }
}
