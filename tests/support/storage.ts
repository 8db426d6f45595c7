import { createHash, randomBytes } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { copyTemplate } from "./embedded-template";
import { createDatabase } from "./postgres";

/** Set to run the suites on Postgres. Each server gets a database of its own there. */
const adminUrl = process.env.TEST_DATABASE_URL;

export const tempFolder = () => mkdtempSync(join(process.env.TEST_ROOT ?? tmpdir(), "t-"));

const prefixFor = (root) => `holdpoint_test_${createHash("sha256").update(String(root)).digest("hex").slice(0, 8)}_`;

async function asAdmin(work) {
  const sql = postgres(adminUrl, { max: 1, onnotice: () => {} });
  await work(sql).finally(() => sql.end());
}

/** Settings for an unused database on whichever driver is under test. With `migrated: false` it never has tables. */
export async function freshStorage({ migrated = true } = {}) {
  const HOLDPOINT_DATA_DIR = tempFolder();
  if (!adminUrl) {
    await copyTemplate(HOLDPOINT_DATA_DIR, { migrated });
    return { HOLDPOINT_DATA_DIR };
  }
  const name = prefixFor(process.env.TEST_ROOT) + randomBytes(4).toString("hex");
  return { HOLDPOINT_DATA_DIR, DATABASE_URL: await createDatabase(adminUrl, name) };
}

export async function dropTestDatabases(root) {
  if (!adminUrl) return;
  await asAdmin(async (sql) => {
    const made = await sql`select datname from pg_database where starts_with(datname, ${prefixFor(root)})`;
    for (const { datname } of made) await sql`drop database ${sql(datname)} with (force)`;
  });
}
