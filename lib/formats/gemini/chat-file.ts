// Gemini CLI keeps a chat as JSON Lines, and older versions kept it as one JSON document with a list of messages.
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { parseJsonText } from "../decode";
import { blocksOf, parseJsonLines, stringOr } from "../transcript-lines";

export type Chat = { sessionId?: string; messages: JsonObject[]; warnings: string[] };

export const isGeminiChat = (start: JsonObject): boolean =>
  typeof start.sessionId === "string" && typeof start.projectHash === "string";

function recordsIn(text: string): ReturnType<typeof parseJsonLines> {
  const isOneDocument = /^\s*\{\s*\n/.test(text);
  return isOneDocument ? { lines: [parseJsonText(text)].filter(isJsonObject), warnings: [] } : parseJsonLines(text);
}

/**
 * A message is written again whenever it grows, so its last form counts. Lines such as `$rewindTo` and `$patch` change
 * only what the model remembers. They are passed over, since the calls that they drop or shorten did run.
 */
export function parseChat(text: string): Chat {
  const { lines, warnings } = recordsIn(text);
  const messages = new Map<string, JsonObject>();
  for (const message of lines.flatMap((line) => (Array.isArray(line.messages) ? blocksOf(line.messages) : [line]))) {
    const id = stringOr(message.id);
    if (id) messages.set(id, message);
  }
  return { sessionId: stringOr(lines[0]?.sessionId), messages: [...messages.values()], warnings };
}

/** In `.gemini/tmp`, each project's sessions are in `chats`. A sub-agent's chat lies deeper, and is read with its session. */
export function isGeminiSideFile(absolutePath: string): boolean {
  const [, inside] = /\/\.gemini\/tmp\/(.*)/s.exec(absolutePath.replaceAll("\\", "/")) ?? [];
  return inside !== undefined && !/^[^/]+\/chats\/[^/]+$/.test(inside);
}
