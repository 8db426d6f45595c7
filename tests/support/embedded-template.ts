import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const CACHE = resolve("node_modules/.cache/holdpoint-databases");

/** Optimising PGlite's WebAssembly costs a short-lived process more than it gains. */
export const QUICK_WASM = "--liftoff-only";

const digestOf = (files) =>
  files
    .reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);

/** The template's folder. It is made again when one of the files that shape it changes. */
export async function ensureTemplate({ migrated }) {
  const migrations = readdirSync("db/migrations").filter((name) => name.endsWith(".sql"));
  const sources = ["node_modules/@electric-sql/pglite/package.json", "db/embedded.ts"];
  if (migrated) sources.push("db/migrate.ts", ...migrations.map((name) => join("db/migrations", name)));
  const folder = join(CACHE, digestOf(sources));
  if (existsSync(folder)) return folder;

  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, "draft-"));
  try {
    if (migrated) await copyTemplate(draft, { migrated: false });
    const script = ["--import", "tsx", "tests/support/make-database.ts", draft, ...(migrated ? ["--migrate"] : [])];
    await promisify(execFile)(process.execPath, [QUICK_WASM, ...script]);
    // Another worker may have finished first.
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Puts an embedded database in a data folder. Making one takes ten seconds of CPU, so the tests copy it. */
export async function copyTemplate(dataFolder, { migrated }) {
  await cp(join(await ensureTemplate({ migrated }), "db"), join(dataFolder, "db"), { recursive: true });
}
