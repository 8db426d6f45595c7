import { readFileSync, statSync } from "node:fs";
import type { Transcripts, TurnRecord } from "@/cli/hook/harness";
import { nearbyReader } from "@/cli/sub-agent-files";
import { timeOf } from "@/lib/contract/checkpoint";
import { promptIn, readWork, workspaceOf } from "@/lib/formats/gemini/chat";
import { type Chat, parseChat } from "@/lib/formats/gemini/chat-file";
import { textsIn } from "@/lib/formats/gemini/tool-results";
import { oneLine } from "@/lib/text/plain";

/** A longer one could not be read in the time that the hook has. */
const MAX_BYTES = 128 * 1024 * 1024;

function readChat(path: string): Chat {
  if (statSync(path).size > MAX_BYTES) throw new Error("The transcript is too long.");
  return parseChat(readFileSync(path, "utf8"));
}

/** Gemini CLI records a prompt after its hook has run, so the time tells a turn from an earlier one with the same words. */
function startOfTurn({ messages }: Chat, prompt: string, since: number | undefined): number {
  if (since !== undefined) return messages.findIndex((message) => (timeOf(message)?.getTime() ?? 0) >= since);
  const start = oneLine(prompt, 80).replace(/…$/, "");
  return messages.findLastIndex((message) => oneLine(promptIn(message), 400).includes(start));
}

const unread = (why: string): TurnRecord => ({
  sightings: { missing: [`The agent's words and usage are missing. ${why}`] },
});

export const readTurn: Transcripts["readTurn"] = (path, { prompt, since }) => {
  if (!path) return unread("Gemini CLI named no transcript.");
  try {
    const chat = readChat(path);
    const start = startOfTurn(chat, prompt, since);
    if (start === -1) return unread("This turn was not found in the transcript.");
    const relatives = { readNearby: nearbyReader(path) };
    const surroundings = { ...relatives, sessionId: chat.sessionId, workspace: workspaceOf(chat, relatives) };
    const { interpretation, lastWords, sightings } = readWork(chat.messages.slice(start), surroundings);
    return { interpretation: interpretation ?? undefined, lastWords, sightings };
  } catch {
    return unread("The transcript could not be read.");
  }
};

/** On a terminal, Gemini CLI records the error that it shows. Run with `-p`, it records none. */
export function apiErrorAtEnd(path: string | undefined): string | undefined {
  try {
    const last = readChat(path ?? "").messages.findLast(({ type }) => type !== "info" && type !== "warning");
    const text = last?.type === "error" ? textsIn(last.content).join("\n") : "";
    return text.includes("API Error") ? text : undefined;
  } catch {
    return undefined;
  }
}
