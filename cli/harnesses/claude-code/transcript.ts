import { readTail } from "@/cli/hook/file-ends";
import { turnReader } from "@/cli/hook/transcript-tail";
import { subAgentReader } from "@/cli/sub-agent-files";
import { readTranscript } from "@/lib/formats/transcript";
import { parseJsonLines, textOf } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";

export const readTurn = turnReader("Claude Code", (tail, { path, since }) =>
  readTranscript(tail, { readSubAgents: subAgentReader(path, since) }),
);

/** The error, if the transcript's last reply is the one that Claude Code writes when the model's API fails. */
export function apiErrorAtEnd(path: string | undefined): string | undefined {
  try {
    const { lines } = parseJsonLines(readTail(path ?? "").text);
    const last = lines.findLast(({ type, isSidechain }) => (type === "assistant" || type === "user") && !isSidechain);
    if (!last?.isApiErrorMessage) return undefined;
    return (isJsonObject(last.message) && textOf(last.message.content)) || "API error";
  } catch {
    return undefined;
  }
}
