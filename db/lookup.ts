import DataLoader from "dataloader";
import { type Subquery, sql } from "drizzle-orm";
import type { Db } from "./database";
import { prepared } from "./prepared";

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

type Query<Row> = PromiseLike<Row[]> & { as(alias: "found"): Subquery<"found"> };

/**
 * A query that is written for one key. The lookups that start together on one connection, as those of a batch of
 * writes do, go to the database as one statement. Nothing is cached. Give the query a limit, which keeps it on its index.
 */
export function lookup<Row extends { place: number }>(build: (db: Db) => Query<Row>) {
  const select = prepared((db) => db.select().from(allWanted).innerJoinLateral(build(db).as("found"), sql`true`));
  const loaders = new WeakMap<Db, DataLoader<Wanted, Omit<Row, "place">[]>>();

  async function selectAll(db: Db, all: readonly Wanted[]) {
    const answers = all.map((): Omit<Row, "place">[] => []);
    for (const { found } of (await select(db, { all: JSON.stringify(all) })) as unknown as { found: Row }[]) {
      const { place, ...row } = found;
      answers[place - 1]?.push(row);
    }
    return answers;
  }

  return (db: Db, key: Wanted): Promise<Omit<Row, "place">[]> => {
    const loader = loaders.get(db) ?? new DataLoader((all) => selectAll(db, all), { cache: false });
    loaders.set(db, loader);
    return loader.load(key);
  };
}
