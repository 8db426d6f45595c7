import type { Db } from "./database";

type Statement<Rows> = { execute(values?: Record<string, unknown>): Promise<Rows> };

/**
 * For the few queries that every agent's call runs: Drizzle takes longer to build one than Postgres to answer it.
 * Drizzle ties a prepared query to one connection, so each call gets a copy that points at its own.
 */
export function prepared<Rows>(build: (db: Db) => { prepare(name: string): Statement<Rows> }) {
  let statement: Statement<Rows> | undefined;
  return (db: Db, values: Record<string, unknown> = {}): Promise<Rows> => {
    statement ??= build(db).prepare("holdpoint");
    const own: Statement<Rows> = Object.create(statement, { client: { value: Reflect.get(db._.session, "client") } });
    return own.execute(values);
  };
}
