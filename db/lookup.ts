import DataLoader from "dataloader";
import { Column, fillPlaceholders, is, type SQL, type Subquery, sql } from "drizzle-orm";
import type { Db } from "./database";

/** What is looked for: the key of a run or a project, and perhaps a name or a number within it. */
export type Wanted = { pk: number; name?: string; number?: number };

/** For a lookup's query, which compares with these and selects `place`. */
export const wanted = {
  pk: sql`wanted.pk`,
  name: sql`wanted.name`,
  number: sql`wanted.number`,
  place: sql<number>`wanted.ordinality::int`.as("place"),
};

const allWanted = sql`rows from (json_to_recordset(${sql.placeholder("all")}::text::json) as (pk bigint, name text, number int)) with ordinality wanted`;

type Query<Row> = PromiseLike<Row[]> & {
  _: { selectedFields: Record<string, Column | SQL.Aliased> };
  as(alias: "found"): Subquery<"found">;
};

/** Builds the statement and its reader once. Drizzle would work out each column's type again for every row. */
function compile<Row>(db: Db, query: Query<Row>) {
  const statement = db.select({ all: sql`found.*` }).from(allWanted).innerJoinLateral(query.as("found"), sql`true`);
  const { sql: text, params } = statement.toSQL();
  const fields = Object.entries(query._.selectedFields).map(([name, field]) => ({
    name,
    column: is(field, Column) ? field : undefined,
  }));
  const placeAt = fields.findIndex(({ name }) => name === "place");

  function readRow(values: unknown[]): Omit<Row, "place"> {
    const row: Record<string, unknown> = {};
    fields.forEach(({ name, column }, index) => {
      const value = values[index];
      if (index !== placeAt) row[name] = column && value !== null ? column.mapFromDriverValue(value) : value;
    });
    return row as Omit<Row, "place">;
  }

  return async function selectAll({ connection }: Db, all: readonly Wanted[]) {
    const values = fillPlaceholders(params, { all: JSON.stringify(all) });
    const answers = all.map((): Omit<Row, "place">[] => []);
    for (const row of (await connection.query({ text, values, rowMode: "array", keepPlan: true })) as unknown[][])
      answers[Number(row[placeAt]) - 1]?.push(readRow(row));
    return answers;
  };
}

/**
 * A query that is written for one key, and selects `place` and plain columns. A named expression comes as the driver gives
 * it, so make it a text or a boolean. The lookups that start together on one connection, as those of a batch of writes do,
 * go to the database as one statement. Nothing is cached. Give the query a limit, which keeps it on its index.
 */
export function lookup<Row extends { place: number }>(build: (db: Db) => Query<Row>) {
  let compiled: ReturnType<typeof compile<Row>> | undefined;
  const loaders = new WeakMap<Db, DataLoader<Wanted, Omit<Row, "place">[]>>();

  return (db: Db, key: Wanted): Promise<Omit<Row, "place">[]> => {
    compiled ??= compile(db, build(db));
    const selectAll = compiled;
    const loader = loaders.get(db) ?? new DataLoader((all) => selectAll(db, all), { cache: false });
    loaders.set(db, loader);
    return loader.load(key);
  };
}
