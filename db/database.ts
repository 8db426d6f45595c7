import type { Db } from "./connection";

export type { Db };

export type Database = {
  db: Db;
  /** Carries messages to other replicas. The embedded database has none. */
  peers?: {
    send(message: string): Promise<unknown>;
    /** `onConnect` also runs after a reconnect, when messages may have been missed. */
    listen(onMessage: (message: string) => void, onConnect: () => void): Promise<unknown>;
  };
  close(): Promise<void>;
};

const AWAY = /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|CONNECT|QUERY_TIMEOUT|08|25P03|57P0|53300)/;

/** Whether an error means that the database cannot be reached, rather than that a query is wrong. */
export function isDatabaseAway(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && AWAY.test(String(error.code))) || isDatabaseAway(error.cause);
}

export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && (error.code === "53100" || error.code === "ENOSPC")) || isDiskFull(error.cause);
}
