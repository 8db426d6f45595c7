import postgres from "postgres";
import { type Connection, Db, insideTransaction, type Statement, TYPES_LEFT_AS_TEXT } from "./connection";
import type { Database } from "./database";
import { type Address, driverUrl, withDefaults } from "./postgres-address";
import { postgresPeers } from "./postgres-peers";

const unchanged = (value: string) => value;

/** Drizzle has already written JSON and times as text, and reads times itself. */
const types = {
  ...Object.fromEntries(
    TYPES_LEFT_AS_TEXT.map((oid) => [oid, { to: oid, from: [oid], serialize: unchanged, parse: unchanged }]),
  ),
  json: { to: 114, from: [114, 3802], serialize: unchanged, parse: JSON.parse },
};

const connect = (address: Address, options?: { max: number }) =>
  postgres(driverUrl(address), { onnotice: () => {}, types, ...options });

function queryOn(client: Pick<postgres.Sql, "unsafe">) {
  return ({ text, values, rowMode, keepPlan }: Statement): Promise<unknown[]> => {
    const query = client.unsafe(text, values as never[], { prepare: keepPlan });
    return rowMode === "array" ? query.values() : query;
  };
}

const connectionTo = (client: postgres.Sql): Connection => ({
  query: queryOn(client),
  // Wrapped, because the driver would take a list for queries to wait for.
  transaction: async (mode, work) =>
    (await client.begin(mode, async (tx) => ({ result: await work(insideTransaction(queryOn(tx))) }))).result,
});

/** `listenAt` is for where `address` leads to a pooler, through which LISTEN does not work. */
export function openPostgres(address: Address, listenAt = address): Database {
  const client = connect(address);
  const peers = postgresPeers(client, () => connect(listenAt, { max: 1 }));
  return {
    db: new Db(connectionTo(client)),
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
  // A pooler refuses a connection that sets this timeout.
  return (await probe(onBothSides)) ? onOurSide : onBothSides;
}
