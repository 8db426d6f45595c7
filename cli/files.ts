import { existsSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decodeText } from "@/lib/formats/decode";
import type { JsonObject } from "@/lib/text/json";
import { messageOf } from "./output";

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
