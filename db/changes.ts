import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Db } from "./database";
import { dbNow } from "./schema";

// Changes to rows, as plain data. Those of one shape travel as one JSON parameter, so that the statement is the same
// however many there are, and stays prepared.

type Row = Record<string, unknown>;

/** An absent value leaves a column as it is, or at its default. `dbNow` stands for the database's time. */
type Values<Columns> = { [Name in keyof Columns]: Columns[Name] | (Date extends Columns[Name] ? typeof dbNow : never) };
type NewRow<Table extends PgTable> = Values<Table["$inferInsert"]>;

/** `key` names the row. An existing row takes the other values, except that those in `add` are added to its own. */
type Conflict<Name = string> = { key: Name[]; add?: Name[] };

export type Change = { verb: "insert" | "update"; table: PgTable; row: Row; onConflict?: Conflict };

export const insert = <Table extends PgTable>(
  table: Table,
  row: NewRow<Table>,
  onConflict?: Conflict<keyof Table["$inferInsert"] & string>,
): Change => ({ verb: "insert", table, row, onConflict });

/** A list of changes may update each row only once. */
export const update = <Table extends PgTable>(
  table: Table,
  { pk }: { pk: number },
  values: Partial<NewRow<Table>>,
): Change => ({
  verb: "update",
  table,
  row: { ...values, pk },
});

const columnNames = new Map<string, string>();

function columnName(key: string): string {
  const name = columnNames.get(key) ?? toSnakeCase(key);
  columnNames.set(key, name);
  return name;
}

const quoted = (key: string) => `"${columnName(key)}"`;
const givenKeys = (row: Row) => Object.keys(row).filter((key) => row[key] !== undefined);

function onConflictClause({ key, add = [] }: Conflict, keys: string[]): string {
  const values = keys
    .filter((name) => !key.includes(name))
    .map((name) => `${quoted(name)} = excluded.${quoted(name)}${add.includes(name) ? ` + own.${quoted(name)}` : ""}`);
  return ` on conflict (${key.map(quoted)}) do update set ${values}`;
}

/** The values of a row as the driver takes them, by column name. */
function toRecord({ table, row }: Change): Row {
  const [columns, record] = [getTableColumns(table), {} as Row];
  for (const key of givenKeys(row))
    if (row[key] !== null && row[key] !== dbNow) record[columnName(key)] = columns[key]?.mapToDriverValue(row[key]);
  return record;
}

/** Text past this size is sent as it is. Inside JSON, escaping and parsing it would cost more than storing it. */
const LARGE = 64 * 1024;
const isLarge = (value: unknown) => typeof value === "string" && value.length > LARGE;

/** Changes that have the same table and columns. One with large text has no others like it. */
type Alike = { change: Change; records: Row[]; large: [column: string, text: unknown][] };

function statementFor({ change: { verb, table, row: first, onConflict }, records, large }: Alike): SQL {
  const [keys, name] = [givenKeys(first), `"${getTableName(table)}"`];
  const apart = large.map(([column, text]) => sql`${text}::text as ${sql.identifier(column)}`);
  const given = sql`json_populate_recordset(null::${sql.raw(name)}, ${JSON.stringify(records)}::text::json) given${
    apart.length > 0 ? sql`, (select ${sql.join(apart, sql`, `)}) large` : undefined
  }`;
  const source = (key: string) => (large.some(([column]) => column === columnName(key)) ? "large" : "given");
  const value = (key: string) => (first[key] === dbNow ? "clock_timestamp()" : `${source(key)}.${quoted(key)}`);
  if (verb === "insert") {
    const start = `insert into ${name} as own (${keys.map(quoted)}) select ${keys.map(value)} from `;
    return sql`${sql.raw(start)}${given}${sql.raw(onConflict ? onConflictClause(onConflict, keys) : "")}`;
  }
  const values = keys.filter((key) => key !== "pk").map((key) => `${quoted(key)} = ${value(key)}`);
  // The planner takes any recordset for a hundred rows, and without the list would read a small table's whole index.
  const pks = `{${records.map(({ pk }) => pk)}}`;
  return sql`${sql.raw(`update ${name} own set ${values} from `)}${given} where own.pk = given.pk and own.pk = any(${pks}::text::bigint[])`;
}

/** Makes the changes and runs a query in one round trip. None of them sees what another does. */
export async function applyChanges<Result>(db: Db, changes: readonly Change[], query = sql`select`): Promise<Result[]> {
  const byShape = new Map<string, Alike>();
  for (const [index, change] of changes.entries()) {
    const { verb, table, row } = change;
    const record = toRecord(change);
    const large = Object.entries(record).filter(([, value]) => isLarge(value));
    for (const [column] of large) record[column] = undefined;
    const columns = givenKeys(row).map((key) => (row[key] === dbNow ? `${key}=now` : key));
    const shape = `${verb} ${getTableName(table)} ${columns} ${large.length > 0 ? index : ""}`;
    if (!byShape.get(shape)?.records.push(record)) byShape.set(shape, { change, records: [record], large });
  }
  // Sorted, so that the same mix of changes makes the same statement.
  const writes = [...byShape]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([, alike], index) => sql`${sql.raw(`${index === 0 ? "with" : ","} write${index}`)} as (${statementFor(alike)})`,
    );
  return (await db.execute(sql`${sql.join(writes)} ${query}`)) as Result[];
}
