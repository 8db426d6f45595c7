import { type AnyColumn, ilike, type SQL, sql } from "drizzle-orm";
import { dbNow } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { oneLine } from "@/lib/text/plain";

/** For a statement that always returns a row. */
export function only<Row>(rows: Row[]): Row {
  if (rows[0] === undefined) throw new Error("A statement that always returns a row returned none.");
  return rows[0];
}

/** Takes up to `limit + 1` rows; the extra one only shows that there is more. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => number,
  shape: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(shape), next_cursor: last === undefined ? null : String(cursorOf(last)) };
}

/** How many of the first rows fit a reply, given their sizes. Always at least one. */
export function fitReply(sizes: readonly number[], limit: number): number {
  let room = 16 * 1024 * 1024;
  const firstOver = sizes.findIndex((size) => {
    room -= size;
    return room < 0;
  });
  return firstOver === -1 ? limit : Math.min(limit, Math.max(1, firstOver));
}

/** A condition for each word of a search, with LIKE's wildcards taken literally. */
export function containsWords(haystack: AnyColumn | SQL, search: string | undefined): SQL[] {
  const words = oneLine(search, 400).split(" ").filter(Boolean);
  return words.map((word) => ilike(sql`${haystack}`, `%${word.replace(/[\\%_]/g, "\\$&")}%`));
}

export const secondsFromNow = (seconds: number) => sql`${dbNow} + make_interval(secs => ${seconds})`;

/** An RFC 3339 time. By its seconds, since Postgres refuses the year 0 and some offsets that the standard allows. */
export const instant = (time: string) => sql`to_timestamp(${Date.parse(time) / 1_000})`;

export const countWhere = (condition: SQL) => sql`count(*) filter (where ${condition})`.mapWith(Number);

/** `inArray` with one parameter, so that the statement is the same however many values there are. */
export const isAnyOf = (column: AnyColumn, values: readonly string[]): SQL =>
  sql`${column} = any(array(select json_array_elements_text(${JSON.stringify(values)}::text::json)))`;
