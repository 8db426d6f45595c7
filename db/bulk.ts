import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Db } from "./database";

// Many rows as one JSON parameter, so that the statement is the same however many there are, and stays prepared.

type Row = Record<string, unknown>;

const snakeNames = new Map<string, string>();
const columnName = (key: string) => snakeNames.get(key) ?? (snakeNames.set(key, toSnakeCase(key)).get(key) as string);

/** A column that one row names is null, and not its default, in a row that does not. */
function asRecordset(table: PgTable, rows: readonly Row[]): { names: string[]; from: SQL } {
  const columns = getTableColumns(table);
  const keys = [...new Set(rows.flatMap(Object.keys))];
  const records = rows.map((row) => {
    const record: Row = {};
    for (const key of keys)
      record[columnName(key)] =
        row[key] === undefined || row[key] === null ? null : columns[key]?.mapToDriverValue(row[key]);
    return record;
  });
  const from = sql`json_populate_recordset(null::${sql.identifier(getTableName(table))}, ${JSON.stringify(records)}::text::json) given`;
  return { names: keys.map((key) => `"${columnName(key)}"`), from };
}

export function insertMany<Table extends PgTable>(
  table: Table,
  rows: readonly Table["$inferInsert"][],
): SQL | undefined {
  if (rows.length === 0) return undefined;
  const { names, from } = asRecordset(table, rows);
  const list = sql.raw(names.join(", "));
  return sql`insert into ${table} (${list}) select ${list} from ${from}`;
}

/** Updates rows by their `pk`, and sets `stamp` to the database's time. */
export function updateMany<Table extends PgTable>(
  table: Table,
  rows: readonly (Partial<Table["$inferInsert"]> & { pk: number })[],
  stamp: keyof Table["$inferInsert"] & string,
): SQL | undefined {
  if (rows.length === 0) return undefined;
  const { names, from } = asRecordset(table, rows);
  const changes = [
    ...names.filter((name) => name !== '"pk"').map((name) => `${name} = given.${name}`),
    `"${columnName(stamp)}" = clock_timestamp()`,
  ];
  // The planner takes any recordset for a hundred rows, and without the list would read a small table's whole index.
  const pks = `{${rows.map(({ pk }) => pk).join(",")}}`;
  return sql`update ${table} own set ${sql.raw(changes.join(", "))} from ${from} where own.pk = given.pk and own.pk = any(${pks}::text::bigint[])`;
}

/** Runs writes and a query in one round trip. None sees what another does. */
export async function selectAfterWriting<Row>(
  db: Db,
  writes: readonly (SQL | undefined)[],
  query: SQL,
): Promise<Row[]> {
  const named = writes
    .filter((write) => write !== undefined)
    .map((write, index) => sql`${sql.raw(`write${index}`)} as (${write})`);
  return (await db.execute(named.length > 0 ? sql`with ${sql.join(named, sql`, `)} ${query}` : query)) as Row[];
}
