import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, parse, resolve } from "node:path";
import { isSessionId, isSideFile, metaFileOf, readSubAgentMeta } from "@/lib/formats/claude-folder";
import { isGeminiSideFile } from "@/lib/formats/gemini/chat-file";
import type { Relatives } from "@/lib/formats/sub-agents";
import { messageOf, say } from "./output";
import { nearbyReader, subAgentReader } from "./sub-agent-files";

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

function sizeOf(path: string): number | undefined {
  return existsSync(path) ? statSync(path).size : undefined;
}

/** The folder of a harness that was never used is the commonest thing to be missing. */
export function readRecording(path: string): Buffer {
  if (!existsSync(path)) throw new Error("There is no such file or folder.");
  return readFileSync(path);
}

/** A session comes before a copy that went on from it, which is longer, and what adds to a session comes after it. */
function placeOf(path: string): number {
  if (/^agent-.*\.jsonl$|\.recovery\.json$/i.test(basename(path))) return Number.MAX_SAFE_INTEGER;
  return isSessionId(parse(path).name) && /\.jsonl$/i.test(path) ? (sizeOf(path) ?? 0) : 0;
}

/** The files named and the JSON files under the folders named, in the order to read them, and what others say of each. */
export function findRecordings(paths: readonly string[]) {
  const found = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? walk(path) : [path],
  );
  const all = [...new Set(found)].map((path) => ({
    path,
    place: placeOf(path),
    isSide: isSideFile(resolve(path), sizeOf(path) === 0) || isGeminiSideFile(resolve(path)),
  }));
  const briefs = new Map<string, string>();
  return {
    files: all
      .filter(({ isSide }) => !isSide)
      .sort((a, b) => a.place - b.place)
      .map(({ path }) => path),
    skipped: all.filter(({ isSide }) => isSide).map(({ path }) => path),
    relativesOf: (path: string): Relatives => ({
      briefs,
      meta: metaOf(path),
      readSubAgents: subAgentReader(path),
      readNearby: nearbyReader(path),
    }),
  };
}

/** It holds only a name, so a damaged one does not keep the sub-agent's calls out. */
function metaOf(path: string): Relatives["meta"] {
  const file = metaFileOf(path);
  try {
    return file && existsSync(file) ? readSubAgentMeta(readFileSync(file)) : undefined;
  } catch (error) {
    say(`The name of ${basename(path)} cannot be read from ${file}. ${messageOf(error)}`);
    return undefined;
  }
}
