import type { Transcripts } from "@/cli/hook/harness";
import { turnReader } from "@/cli/hook/transcript-tail";
import type { History } from "@/lib/formats/history";
import { blocksOf, parseJsonLines, stringOr, textOf } from "@/lib/formats/transcript-lines";
import { historyOf, newTurn, noteCall, noteWords, type Turn } from "@/lib/formats/turn";
import { isJsonObject } from "@/lib/text/json";
import { isCorrection } from "@/lib/wording/correction";

/** Cursor puts the person's words in a tag, among context of its own. */
const promptIn = (text: string) => (text.split("<user_query>")[1]?.split("</user_query>")[0] ?? text).trim();

/** Each line has a `role` and a `message`. None has a time or a count of tokens. */
function readMessages(text: string): History {
  const { lines, warnings } = parseJsonLines(text);
  const turns: Turn[] = [];
  for (const [index, { role, message }] of lines.entries()) {
    const content = isJsonObject(message) ? message.content : undefined;
    const [words, turn] = [textOf(content), turns.at(-1)];
    if (role === "user" && words && !isCorrection(promptIn(words))) turns.push(newTurn(String(index), promptIn(words)));
    if (role !== "assistant" || !turn) continue;
    if (words) noteWords(turn, words, undefined);
    for (const { type, id, name, input } of blocksOf(content))
      if (type === "tool_use")
        noteCall(turn, { call_id: stringOr(id) ?? String(index), tool: String(name), args: input ?? {} });
  }
  const workspace = process.env.CURSOR_PROJECT_DIR;
  return historyOf({ agent: "Cursor", runId: undefined, workspace, turns, calls: [], warnings });
}

export const readTurn = turnReader("Cursor", readMessages);

/** Cursor tells of a failed turn in its `stop` event. */
export const apiErrorAtEnd: Transcripts["apiErrorAtEnd"] = () => undefined;
