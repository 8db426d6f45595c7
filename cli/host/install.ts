import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { dataFolder, secretFile } from "@/cli/environment";
import { messageOf } from "@/cli/output";

/** The package's folder, whether this runs from source or from the bundle. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

export function prepareDataFolder(): string {
  try {
    mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
    return dataFolder();
  } catch (error) {
    throw new Error(`HOLDPOINT_DATA_DIR: cannot use ${dataFolder()}. ${messageOf(error)}`);
  }
}

export function loadOrCreateSecret(): string {
  try {
    writeFileSync(secretFile(), randomBytes(32).toString("hex"), { mode: 0o600, flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const secret = readFileSync(secretFile(), "utf8").trim();
  if (secret.length < 32)
    throw new Error(`${secretFile()} holds no usable secret. Restore it, or delete it to get a new one.`);
  return secret;
}

export const migrationsFolder = () => join(packageRoot(), "db", "migrations");

export const whereSecretIs = () => (process.env.HOLDPOINT_SECRET ? "HOLDPOINT_SECRET" : secretFile());
