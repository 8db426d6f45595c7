import { isJsonObject } from "@/lib/text/json";
import { decodeText, parseJsonText } from "./decode";
import { stringOr } from "./transcript-lines";

// A project's folder holds `<session>.jsonl`, and under `<session>/` the transcripts of its sub-agents and other files.

const SESSION = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/.source;
const SIDE_FILES = [
  /sessions-index\.json/.source,
  /agent-[^/]*\.meta\.json/.source,
  /subagents\/(.*\/)?journal\.jsonl/.source,
  /workflows\/wf_[^/]*\.json/.source,
  `${SESSION}/(workflows|tool-results)/.*`,
  `${SESSION}/subagents/.*\\.json`,
];
const SIDE_FILE = new RegExp(`/(${SIDE_FILES.join("|")})$`, "i");
const SESSION_FILE = new RegExp(`/${SESSION}\\.jsonl$`, "i");
const SESSION_ID = new RegExp(`^${SESSION}$`, "i");

/** Whether Claude Code keeps this file for itself, and it holds no history. A session that never began leaves an empty one. */
export function isSideFile(absolutePath: string, isEmpty: boolean): boolean {
  const path = absolutePath.replaceAll("\\", "/");
  return SIDE_FILE.test(path) || (isEmpty && SESSION_FILE.test(path));
}

export const isSessionId = (id: string) => SESSION_ID.test(id);

/** The file that describes the sub-agent whose transcript this is. */
export const metaFileOf = (path: string) =>
  /(^|[\\/])agent-[^\\/]*\.jsonl$/i.test(path) ? path.replace(/\.jsonl$/i, ".meta.json") : undefined;

export type SubAgentMeta = { description?: string; agentType?: string };

export function readSubAgentMeta(bytes: Uint8Array): SubAgentMeta {
  const meta = parseJsonText(decodeText(bytes));
  return isJsonObject(meta) ? { description: stringOr(meta.description), agentType: stringOr(meta.agentType) } : {};
}
