import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";
import { type Address, driverUrl, withDefaults } from "./postgres-address";
import { postgresPeers } from "./postgres-peers";

const connect = (address: Address, options?: { max: number }) =>
  postgres(driverUrl(address), { onnotice: () => {}, ...options });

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

/** `listenAt` is for where `address` leads to a pooler, through which LISTEN does not work. */
export function openPostgres(address: Address, listenAt = address): Database {
  const client = preparingInTransactions(connect(address));
  const peers = postgresPeers(client, () => connect(listenAt, { max: 1 }));
  return {
    db: drizzle(client, { casing: "snake_case" }),
    peers,
    close: async () => void (await Promise.all([peers.close(), client.end({ timeout: 2 })])),
  };
}

/** Connects once, and returns the error if that fails. */
async function probe(address: Address): Promise<{ code?: string } | undefined> {
  const client = connect(address, { max: 1 });
  const error = await client`select`.then(
    () => undefined,
    (failure: { code?: string }) => failure,
  );
  await client.end({ timeout: 0 });
  return error;
}

/** The handshake failed, or pg_hba.conf has no line for an encrypted connection. */
const TLS_REFUSED = /^(28000|EPROTO|ERR_SSL_)/;

/** Under `prefer`, libpq also does without TLS where a server offers it and then refuses it. The driver does not. */
export async function withWorkingTls(address: Address): Promise<Address> {
  if (address.query.ssl !== "prefer" && address.query.ssl !== "allow") return address;
  if (!TLS_REFUSED.test((await probe(address))?.code ?? "")) return address;
  const plain = { ...address, query: { ...address.query, ssl: "disable" } };
  return (await probe(plain)) ? address : plain;
}

/**
 * The address for serving requests. Without deadlines, a connection that died without a word would hold up all who
 * share its batch for many minutes, and Postgres would keep its locks.
 */
export async function withDeadlines(address: Address): Promise<Address> {
  const onOurSide = withDefaults(address, { query_timeout: "20" });
  const onBothSides = withDefaults(onOurSide, { idle_in_transaction_session_timeout: "20000" });
  // A pooler refuses a connection that sets it.
  return (await probe(onBothSides)) ? onOurSide : onBothSides;
}
