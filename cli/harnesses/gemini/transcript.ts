import { readEnd, readTail } from "@/cli/hook/file-ends";
import { turnReader } from "@/cli/hook/transcript-tail";
import { nearbyReader } from "@/cli/sub-agent-files";
import { readGeminiChat } from "@/lib/formats/gemini/chat";
import { parseChat } from "@/lib/formats/gemini/chat-file";
import { textsIn } from "@/lib/formats/gemini/content";

/** Only a chat's first line names its session, by which the chats of its sub-agents are found. */
function withFirstLine(tail: string, path: string): string {
  const [first = ""] = readEnd(path, "start", 64 * 1024).text.split("\n", 1);
  return tail.startsWith(first) ? tail : `${first}\n${tail}`;
}

export const readTurn = turnReader("Gemini CLI", (tail, { path }) =>
  readGeminiChat(withFirstLine(tail, path), { readNearby: nearbyReader(path) }),
);

/** On a terminal, Gemini CLI records the error that it shows. Run with `-p`, it records none. */
export function apiErrorAtEnd(path: string | undefined): string | undefined {
  try {
    const { messages } = parseChat(readTail(path ?? "").text);
    const last = messages.findLast(({ type }) => type !== "info" && type !== "warning");
    const text = last?.type === "error" ? textsIn(last.content).join("\n") : "";
    return text.includes("API Error") ? text : undefined;
  } catch {
    return undefined;
  }
}
