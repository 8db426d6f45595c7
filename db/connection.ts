import { PgDialect } from "drizzle-orm/pg-core";
import { PgRemoteDatabase, PgRemoteSession, type RemoteCallback } from "drizzle-orm/pg-proxy";

export type Statement = {
  text: string;
  values: unknown[];
  /** Whether each row comes back as a list of values, or as an object with the columns' names. */
  rowMode: "array" | "object";
  /** Its plan does not depend on its values, so the database may keep the plan. */
  keepPlan: boolean;
};

export type TransactionMode = "read write" | "isolation level repeatable read read only";

/** All that a driver provides. Drizzle reaches it through its proxy driver, so both drivers return the same shapes. */
export type Connection = {
  /** There is no pool behind it: every statement runs in one session, and a transaction keeps all others waiting. */
  isOnlySession?: boolean;
  query(statement: Statement): Promise<unknown[]>;
  transaction<Result>(mode: TransactionMode, work: (inside: Connection) => Promise<Result>): Promise<Result>;
};

/** Drizzle parses these types itself: dates, times, timestamps, and lists of those or of exact numbers. */
export const TYPES_LEFT_AS_TEXT = [1082, 1083, 1114, 1184, 1115, 1182, 1185, 1231];

// One dialect for all, because it remembers each column's name in snake case.
const dialect = new PgDialect({ casing: "snake_case" });

/** A database or an open transaction, on either driver. */
export class Db extends PgRemoteDatabase {
  readonly connection: Connection;

  constructor(connection: Connection) {
    const send: RemoteCallback = async (text, values, method) => ({
      rows: await connection.query({ text, values, rowMode: method === "all" ? "array" : "object", keepPlan: false }),
    });
    super(dialect, new PgRemoteSession(send, dialect, undefined), undefined);
    this.connection = connection;
  }

  inTransaction<Result>(work: (tx: Db) => Promise<Result>, mode: TransactionMode = "read write"): Promise<Result> {
    return this.connection.transaction(mode, (inside) => work(new Db(inside)));
  }
}

/** The connection that a transaction's work gets. Unlike lists and searches, what runs there finds its rows by key. */
export const insideTransaction = (query: Connection["query"]): Connection => ({
  query: (statement) => query({ ...statement, keepPlan: true }),
  transaction: () => Promise.reject(new Error("A transaction is already open. Pass it on, and open no other.")),
});
