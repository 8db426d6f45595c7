import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";
import { postgresPeers } from "./postgres-peers";

const CONNECTION = { connect_timeout: 5, keep_alive: 15, onnotice: () => {} };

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

function withDefault(url: string, name: string, value: number): string {
  return url.includes(`${name}=`) ? url : `${url}${url.includes("?") ? "&" : "?"}${name}=${value}`;
}

/**
 * The address for serving requests. Without deadlines, a connection that died without a word would hold up all who
 * share its batch for many minutes, and Postgres would keep its locks.
 */
export async function withDeadlines(url: string): Promise<string> {
  const onOurSide = withDefault(url, "query_timeout", 20);
  const onBothSides = withDefault(onOurSide, "idle_in_transaction_session_timeout", 20_000);
  // A pooler refuses a connection that sets it.
  const probe = postgres(onBothSides, { ...CONNECTION, max: 1 });
  const accepted = await probe`select`.then(Boolean, () => false);
  await probe.end({ timeout: 0 });
  return accepted ? onBothSides : onOurSide;
}
