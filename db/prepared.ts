import { type Connection, Db } from "./connection";

type Built<Rows> = { execute(values?: Record<string, unknown>): Promise<Rows> };

/** Drizzle ties a built query to one database, so each is built on a slot that can be pointed at any connection. */
type Slot<Rows> = { target: { connection: Connection }; query: Built<Rows> };

const MAX_IDLE_SLOTS = 32;

/** For the few queries that every agent's call runs: Drizzle takes longer to build one than Postgres to answer it. */
export function prepared<Rows>(build: (db: Db) => { prepare(name: string): Built<Rows> }) {
  const idle: Slot<Rows>[] = [];

  function newSlot(connection: Connection): Slot<Rows> {
    const target = { connection };
    const query: Connection["query"] = (statement) => target.connection.query({ ...statement, keepPlan: true });
    return { target, query: build(new Db({ ...connection, query })).prepare("holdpoint") };
  }

  return async ({ connection }: Db, values: Record<string, unknown> = {}): Promise<Rows> => {
    const slot = idle.pop() ?? newSlot(connection);
    slot.target.connection = connection;
    try {
      return await slot.query.execute(values);
    } finally {
      if (idle.length < MAX_IDLE_SLOTS) idle.push(slot);
    }
  };
}
