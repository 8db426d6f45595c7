import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { metaFileOf, readSubAgentMeta } from "@/lib/formats/claude-folder";
import type { Relatives, SubAgentFile } from "@/lib/formats/sub-agents";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A sub-agent that cannot be read is named among what the turn's evidence misses, so it is no error here. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readIfFit(path: string, since = 0): string | undefined {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES && stats.mtimeMs >= since
    ? readFileSync(path, "utf8")
    : undefined;
}

function readSubAgent(path: string, since: number): SubAgentFile | undefined {
  const text = readIfFit(path, since);
  if (text === undefined) return undefined;
  const meta = orNothing(() => readSubAgentMeta(readFileSync(metaFileOf(path) ?? "")));
  return { text, meta };
}

/** Reads the transcripts of a session's sub-agents that were written to after `since`, one at a time. */
export function subAgentReader(sessionPath: string, since = 0): NonNullable<Relatives["readSubAgents"]> {
  const folder = join(dirname(sessionPath), parse(sessionPath).name, "subagents");
  return function* (agentIds) {
    const inFolder = (orNothing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [])
      .filter((name) => metaFileOf(name))
      .sort()
      .map((name) => join(folder, name));
    // Older versions keep them beside the session.
    const beside = agentIds
      .filter((id) => /^[\w-]+$/.test(id))
      .map((id) => join(dirname(sessionPath), `agent-${id}.jsonl`));
    for (const path of [...inFolder, ...beside]) {
      const file = basename(path) !== basename(sessionPath) && orNothing(() => readSubAgent(path, since));
      if (file) yield file;
    }
  };
}

export const nearbyReader = (sessionPath: string) => (path: string) =>
  orNothing(() => readIfFit(join(dirname(sessionPath), path)));
