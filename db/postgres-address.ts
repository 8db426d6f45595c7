import { existsSync } from "node:fs";

type Query = Record<string, string | undefined>;

/** A Postgres address in the driver's own terms. */
export type Address = { server: string; query: Query };

/**
 * Options of other clients that have no counterpart in our driver. It would send them to Postgres as settings, and be
 * refused. Any other unknown name still is refused, so that a misspelt `sslmode` cannot go unnoticed.
 */
const FOR_OTHER_CLIENTS = new Set(
  [
    // Prisma
    "pool_timeout socket_timeout statement_cache_size max_connection_lifetime max_idle_connection_lifetime",
    // node-postgres, pgx and Vercel
    "uselibpqcompat pool_max_conns pool_min_conns statement_cache_capacity default_query_exec_mode workaround",
    // libpq
    "keepalives keepalives_idle keepalives_interval keepalives_count tcp_user_timeout fallback_application_name",
    "gssencmode sslsni sslcompression load_balance_hosts",
  ].flatMap((names) => names.split(" ")),
);

const SSL_MODES = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"];
const SSL_SWITCHES: Query = { true: "verify-full", 1: "verify-full", false: "disable", 0: "disable" };

/** The modes are libpq's. `no-verify` and the true or false of `ssl` are node-postgres's, and `sslaccept` is Prisma's. */
function withTls({ sslmode, ssl, sslaccept, ...query }: Query, env: Query): Query {
  const files = [query.sslrootcert, query.sslcert, query.sslkey].filter((file) => file !== undefined);
  const missing = files.find((file) => file && file !== "system" && !existsSync(file));
  if (missing) throw new Error(`It names the file ${missing}, which does not exist.`);
  const given = sslmode || ssl || env.PGSSLMODE || env.PGSSL || (files.some(Boolean) ? "require" : "prefer");
  const mode = SSL_SWITCHES[given] ?? given;
  if (!SSL_MODES.includes(mode)) throw new Error(`Its sslmode must be one of ${SSL_MODES.join(", ")}.`);
  // The driver verifies whenever it is given a root certificate.
  if (mode === "no-verify" || mode === "disable")
    return { ...query, sslrootcert: undefined, ssl: mode === "disable" ? mode : "require" };
  // Anyone can get a certificate from a public authority, so without a root of one's own the name must match as well.
  const checksName = sslaccept === "strict" || (mode === "verify-ca" && !query.sslrootcert);
  return { ...query, ssl: checksName ? "verify-full" : mode };
}

/** Reads an address as hosting providers hand it out, for whichever client they had in mind. */
export function readAddress(url: string, env: Query): Address {
  // Not by `new URL`, which refuses a list of hosts.
  const [server = url, ...search] = url.split("?");
  const given = [...new URLSearchParams(search.join("?"))].filter(([name]) => !FOR_OTHER_CLIENTS.has(name));
  const { schema, pgbouncer, supa, connection_limit, ...query } = Object.fromEntries(given);
  if (schema && schema !== "public")
    throw new Error("Holdpoint keeps its tables in the schema public. Give it a database of its own, and no schema.");
  if (connection_limit && !/^[1-9]\d*$/.test(connection_limit))
    throw new Error("Its connection_limit must be a whole number, 1 or more.");
  // A pooler in transaction mode may run each query on another connection, which lacks the prepared statement.
  const isPooler = pgbouncer === "true" || supa?.includes("pooler");
  return withDefaults(
    { server, query: withTls(query, env) },
    { max: connection_limit || "10", prepare: isPooler ? "false" : undefined, connect_timeout: "5", keep_alive: "15" },
  );
}

export const withDefaults = ({ server, query }: Address, defaults: Query): Address => ({
  server,
  query: { ...defaults, ...query },
});

export function driverUrl({ server, query }: Address): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return `${server}?${new URLSearchParams(given)}`;
}
