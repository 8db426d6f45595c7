// npm run bench [-- part… part:option… postgres://…]. With an address, it makes databases of its own there, and drops them.
import { rmSync } from "node:fs";
import { cpus } from "node:os";
import postgres from "postgres";
import { ADMIN_TOKEN, AGENT_KEY, unique } from "../tests/support/client";
import { createDatabase, ownPostgres } from "../tests/support/postgres";
import { startServer } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";
import { growth } from "./growth";
import { card, conversation, pages, search } from "./pages";
import { routing } from "./routing";
import { stall } from "./stall";
import { waiting } from "./waiting";
import { wake, writes } from "./writes";

const PARTS = { writes, wake, waiting, card, conversation, growth, pages, search, routing, stall };

const args = process.argv.slice(2);
const given = args.find((arg) => arg.startsWith("postgres"));
const words = args.filter((arg) => arg !== given).map((arg) => arg.split(":"));
const asked = [...new Set(words.map(([part]) => part))];
if (!asked.every((name) => name in PARTS)) throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}.`);

const own = given ? undefined : await ownPostgres();
const url = given ?? own.url;
const [names, servers] = [[], []];
const database = () => createDatabase(url, names[names.push(unique("holdpoint-bench")) - 1]);
const folders = [];
async function serve({ embedded = false, settings = {} } = {}) {
  const env = {
    ...(embedded
      ? { HOLDPOINT_DATA_DIR: folders[folders.push(tempFolder()) - 1] }
      : { DATABASE_URL: await database() }),
    ...settings,
    HOLDPOINT_SECRET: "s".repeat(32),
    HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN,
    HOLDPOINT_INIT_AGENT_KEY: AGENT_KEY,
    HOLDPOINT_RATE_LIMIT: "0",
  };
  return servers[servers.push(await startServer({ env })) - 1];
}

const sql = postgres(url, { max: 1, onnotice: () => {} });
try {
  const [{ version, commit, fsync }] =
    await sql`select current_setting('server_version') as version, current_setting('synchronous_commit') as commit, current_setting('fsync') as fsync`;
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, PostgreSQL ${version}, synchronous_commit ${commit}, fsync ${fsync}`,
  );
  for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
    console.log(name);
    await PARTS[name]({
      serve,
      database,
      options: words.flatMap(([part, ...options]) => (part === name ? options : [])),
    });
  }
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  for (const name of names) await sql`drop database if exists ${sql(name)} with (force)`;
  for (const folder of folders) rmSync(folder, { recursive: true });
  await sql.end();
  await own?.remove();
}
process.exit();
