import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "dotenv";
import envPaths from "env-paths";
import { decodeText } from "@/lib/formats/decode";
import { messageOf } from "./output";

export const namesFromDotEnv = new Set<string>();

/** The real environment wins over the file. */
export function loadDotEnv(): void {
  // Python projects often have a folder of this name.
  if (!statSync(".env", { throwIfNoEntry: false })?.isFile()) return;
  try {
    for (const [name, value] of Object.entries(parse(decodeText(readFileSync(".env"))))) {
      if (name in process.env) continue;
      process.env[name] = value;
      namesFromDotEnv.add(name);
    }
  } catch (error) {
    throw new Error(`Cannot read .env. ${messageOf(error)}`);
  }
}

export function dataFolder(): string {
  return resolve(process.env.HOLDPOINT_DATA_DIR || envPaths("holdpoint", { suffix: "" }).data);
}

export const secretFile = () => join(dataFolder(), "secret");

/** Where the server on this data folder listens, so that commands find it on any port. */
export const addressFile = () => join(dataFolder(), "address");

export function readIfThere(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}
