import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";
import { postgresPeers } from "./postgres-peers";

export const CONNECTION = { connect_timeout: 5, onnotice: () => {} };

/**
 * What runs in a transaction is prepared, which saves a round trip and the planning. Lists and searches are not:
 * their best plan depends on their values.
 */
function preparingInTransactions(client: postgres.Sql): postgres.Sql {
  const { begin } = client;
  const preparing = (tx: postgres.TransactionSql) => ({
    unsafe: (text: string, values: never[]) => tx.unsafe(text, values, { prepare: true }),
  });
  return Object.assign(client, { begin: (work: (tx: object) => unknown) => begin((tx) => work(preparing(tx))) });
}

/** `listenUrl` is for where `url` leads to a pooler, through which LISTEN does not work. */
export function openPostgres(url: string, listenUrl = url): Database {
  const client = preparingInTransactions(postgres(url, { ...CONNECTION, max: 10 }));
  const peers = postgresPeers(client, () => postgres(listenUrl, { ...CONNECTION, max: 1 }));
  return {
    db: drizzle(client, { casing: "snake_case" }),
    peers,
    close: async () => void (await Promise.all([peers.close(), client.end({ timeout: 2 })])),
  };
}
