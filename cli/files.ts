import { existsSync, readdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { JsonObject } from "@/lib/contract/json";
import { decodeText } from "@/lib/formats/decode";
import { messageOf } from "./output";

/** A folder that cannot be listed is returned like a file, so that reading it names the cause and the rest go on. */
function walk(folder: string): string[] {
  try {
    return filesUnder(folder);
  } catch {
    return [folder];
  }
}

function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !name.startsWith("._") && name !== ".git" && name !== "node_modules",
  );
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? walk(path) : /\.jsonl?$/i.test(entry.name) ? [path] : [];
    });
}

/** The files named, and the JSON files under the folders named. What adds to a session comes after it. */
export function findFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? walk(path) : [path],
  );
  const isAddition = (file: string) => Number(/^agent-.*\.jsonl$|\.recovery\.json$/i.test(basename(file)));
  return [...new Set(files)].sort((a, b) => isAddition(a) - isAddition(b));
}

/** A reader sees the old content or the new, never half. A link stays a link, and the file keeps its mode. */
export function writeAtomically(path: string, text: string, mode?: number): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const temporary = `${file}.${process.pid}.tmp`;
  writeFileSync(temporary, text, { mode: mode ?? statSync(file, { throwIfNoEntry: false })?.mode, flush: true });
  renameSync(temporary, file);
}

/** A file's text, or stdin's for "-". */
export async function readInput(path: string): Promise<string> {
  try {
    return decodeText(path === "-" ? await buffer(process.stdin) : readFileSync(path));
  } catch (error) {
    throw new Error(`Cannot read ${path === "-" ? "stdin" : path}. ${messageOf(error)}`);
  }
}

/** The fields of a JSON or YAML file. */
export async function readFields(path: string): Promise<JsonObject> {
  const [text, { parseFields }] = await Promise.all([readInput(path), import("@/lib/formats/yaml")]);
  try {
    return parseFields(text);
  } catch (error) {
    throw new Error(`Cannot read ${path === "-" ? "stdin" : path}. ${messageOf(error)}`);
  }
}
