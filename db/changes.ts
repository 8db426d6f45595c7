import { getTableColumns, getTableName } from "drizzle-orm";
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

/** Text past this size is sent as it is. Inside JSON, escaping and parsing it would cost more than storing it. */
const LARGE = 64 * 1024;
const isLarge = (value: unknown) => typeof value === "string" && value.length > LARGE;

/** Changes that have the same table and columns. One with large text has no others like it. */
type Alike = { change: Change; records: Row[]; large: [column: string, text: unknown][] };

/** Adds a value to a statement's parameters, and returns the text that stands for it. */
type Bind = (value: unknown) => string;

function statementFor({ change: { verb, table, row: first, onConflict }, records, large }: Alike, bind: Bind): string {
  const [keys, name] = [givenKeys(first), `"${getTableName(table)}"`];
  const apart = large.map(([column, text]) => `${bind(text)}::text as "${column}"`);
  const given = `json_populate_recordset(null::${name}, ${bind(JSON.stringify(records))}::text::json) given${
    apart.length > 0 ? `, (select ${apart}) large` : ""
  }`;
  const source = (key: string) => (large.some(([column]) => column === columnName(key)) ? "large" : "given");
  const value = (key: string) => (first[key] === dbNow ? "clock_timestamp()" : `${source(key)}.${quoted(key)}`);
  if (verb === "insert") {
    const conflict = onConflict ? onConflictClause(onConflict, keys) : "";
    return `insert into ${name} as own (${keys.map(quoted)}) select ${keys.map(value)} from ${given}${conflict}`;
  }
  const values = keys.filter((key) => key !== "pk").map((key) => `${quoted(key)} = ${value(key)}`);
  // The planner takes any recordset for a hundred rows, and without the list would read a small table's whole index.
  const pks = bind(`{${records.map(({ pk }) => pk)}}`);
  return `update ${name} own set ${values} from ${given} where own.pk = given.pk and own.pk = any(${pks}::text::bigint[])`;
}

function groupByShape(changes: readonly Change[]): Alike[] {
  const byShape = new Map<string, Alike>();
  for (const [index, change] of changes.entries()) {
    const { verb, table, row } = change;
    const [columns, record, large] = [getTableColumns(table), {} as Row, [] as Alike["large"]];
    let shape = `${verb} ${getTableName(table)}`;
    for (const key of givenKeys(row)) {
      shape += row[key] === dbNow ? ` ${key}=now` : ` ${key}`;
      if (row[key] === null || row[key] === dbNow) continue;
      const value = columns[key]?.mapToDriverValue(row[key]);
      if (isLarge(value)) large.push([columnName(key), value]);
      else record[columnName(key)] = value;
    }
    if (large.length > 0) shape += ` ${index}`;
    if (!byShape.get(shape)?.records.push(record)) byShape.set(shape, { change, records: [record], large });
  }
  // Sorted, so that the same mix of changes makes the same statement.
  return [...byShape].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, alike]) => alike);
}

/** Makes the changes and runs a query without parameters, in one round trip. None of them sees what another does. */
export async function applyChanges<Result>(db: Db, changes: readonly Change[], query = "select"): Promise<Result[]> {
  const values: unknown[] = [];
  const bind: Bind = (value) => `$${values.push(value)}`;
  const writes = groupByShape(changes).map((alike, index) => `write${index} as (${statementFor(alike, bind)})`);
  const text = writes.length > 0 ? `with ${writes} ${query}` : query;
  return (await db.connection.query({ text, values, rowMode: "object", keepPlan: true })) as Result[];
}
