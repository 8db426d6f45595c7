import { readTail } from "@/cli/hook/file-ends";
import type { Transcripts } from "@/cli/hook/harness";
import { turnReader } from "@/cli/hook/transcript-tail";
import { timeOf } from "@/lib/contract/checkpoint";
import type { History } from "@/lib/formats/history";
import { blocksOf, parseJsonLines, stringOr } from "@/lib/formats/transcript-lines";
import { historyOf, newTurn, noteCall, noteWords, type Turn } from "@/lib/formats/turn";
import { fieldsOf, type JsonObject } from "@/lib/text/json";
import { isCorrection } from "@/lib/wording/correction";
import { withoutNoticeTags } from "./decode";

const ERROR_TAIL_BYTES = 1024 * 1024;

function noteReply(turn: Turn, data: JsonObject, timestamp: string | undefined): void {
  const words = stringOr(data.content)?.trim();
  if (words) noteWords(turn, words, timestamp);
  for (const { toolCallId, name, arguments: args } of blocksOf(data.toolRequests))
    noteCall(turn, { call_id: String(toolCallId), tool: String(name), args: args ?? {}, timestamp });
}

function noteUsage(turn: Turn, key: string, usage: JsonObject): void {
  turn.sightings.spendOn(key, {
    model: usage.model,
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
  });
}

/** A sub-agent's lines are in its session's file, and name it in `agentId`. */
function readEvents(text: string): History {
  const { lines, warnings } = parseJsonLines(text);
  const turns: Turn[] = [];
  const agentTypes = new Map<unknown, string | undefined>();
  let isAtWork = false;
  for (const [index, line] of lines.entries()) {
    const [data, turn, at] = [fieldsOf(line.data), turns.at(-1), timeOf(line)?.toISOString()];
    const content = stringOr(data.content) ?? "";
    if (line.type === "session.usage_record" && turn) noteUsage(turn, String(index), fieldsOf(data.usage));
    else if (line.type === "subagent.started") agentTypes.set(line.agentId, stringOr(data.agentType));
    else if (line.agentId) {
      const source_agent = agentTypes.get(line.agentId) ?? "sub-agent";
      if (line.type === "assistant.message" && content) turn?.sightings.say(content, { timestamp: at, source_agent });
    } else if (line.type === "assistant.message" && turn) {
      noteReply(turn, data, at);
      isAtWork = blocksOf(data.toolRequests).length > 0;
    } else if (line.type === "user.message" && !isCorrection(content)) {
      turns.push(newTurn(String(index), content, at));
      isAtWork = true;
    } else if (line.type === "system.notification" && !isAtWork)
      turns.push(newTurn(String(index), withoutNoticeTags(content), at));
  }
  const workspace = process.env.COPILOT_PROJECT_DIR;
  return historyOf({ agent: "Copilot CLI", runId: undefined, workspace, turns, calls: [], warnings });
}

export const readTurn = turnReader("Copilot CLI", readEvents);

export const apiErrorAtEnd: Transcripts["apiErrorAtEnd"] = (path) => {
  try {
    const last = parseJsonLines(readTail(path ?? "", ERROR_TAIL_BYTES).text).lines.findLast(
      ({ type, agentId }) => !agentId && (type === "session.error" || /\.message$/.test(String(type))),
    );
    return last?.type === "session.error" ? (stringOr(fieldsOf(last.data).message) ?? "API error") : undefined;
  } catch {
    return undefined;
  }
};
