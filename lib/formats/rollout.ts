// Codex records a session as a rollout: JSON Lines of `{timestamp, type, payload}`. What the model saw and said is in
// `response_item` lines, and what Codex did is in `event_msg` lines.
import { posix } from "node:path";
import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedCall } from "@/lib/contract/imports";
import { fieldsOf, isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import type { History } from "./history";
import { callIn } from "./rollout-calls";
import { endingIn } from "./rollout-endings";
import { RolloutResults } from "./rollout-results";
import { runsScript, scriptedCallIn } from "./rollout-scripts";
import { blocksOf, parseJsonLines, stringOr, textOf } from "./transcript-lines";
import { historyOf, newTurn, noteCall, noteWords, type Turn } from "./turn";

const LINE_TYPES: unknown[] = ["session_meta", "turn_context", "response_item", "event_msg"];

export const isRolloutLine = ({ type, payload }: JsonObject) => LINE_TYPES.includes(type) && isJsonObject(payload);

/** What the person typed. Codex also sends its own context as the user, so only its events tell the two apart. */
function promptIn({ type, message, item }: JsonObject): string | undefined {
  if (type === "user_message") return textOf(message) || "[image]";
  if (type === "item_completed" && fieldsOf(item).type === "UserMessage")
    return textOf(fieldsOf(item).content) || "[image]";
  return undefined;
}

/** A sub-agent has a rollout of its own, which names the session that started it. */
function subAgentOf({ source, session_id, id }: JsonObject): { runId: string; name: string } | undefined {
  const { parent_thread_id, agent_nickname, agent_role } = fieldsOf(fieldsOf(fieldsOf(source).subagent).thread_spawn);
  if (typeof parent_thread_id !== "string") return undefined;
  const name = oneLine(stringOr(agent_nickname) ?? stringOr(agent_role) ?? `Sub-agent ${id}`, 100);
  return { runId: (session_id !== id && stringOr(session_id)) || parent_thread_id, name };
}

/** Reads a whole rollout, or its last lines. Each of Codex's turns is a step. */
export function readRollout(text: string): History {
  const { lines, warnings } = parseJsonLines(text);
  const meta = fieldsOf(lines.find(({ type }) => type === "session_meta")?.payload);
  const subAgent = subAgentOf(meta);
  const turns: Turn[] = [];
  const calls = new RolloutResults();
  const countedTotals = new Set<unknown>();
  const now: { turnId?: string; cwd?: string; model?: string } = {};

  function readPrompt(prompt: string, at?: string) {
    const turn = turns.at(-1);
    if (turn && turn.id === now.turnId) turn.additions.push(prompt);
    else turns.push(newTurn(now.turnId ?? `prompt-${turns.length + 1}`, prompt, at));
  }

  /** The last count is written again when the rate limits change, and then the session's total is the same. */
  function readTokens({ total_token_usage, last_token_usage }: JsonObject) {
    const [{ total_tokens: total }, last] = [fieldsOf(total_token_usage), fieldsOf(last_token_usage)];
    if (total === undefined || countedTotals.has(total)) return;
    countedTotals.add(total);
    turns.at(-1)?.sightings.spendOn(String(total), {
      model: now.model,
      input_tokens: last.input_tokens,
      output_tokens: last.output_tokens,
      cache_read_tokens: last.cached_input_tokens,
      cache_write_tokens: last.cache_write_input_tokens,
    });
  }

  function addCall(found: ImportedCall, timestamp?: string) {
    const turn = turns.at(-1);
    const call = { ...found, cwd: found.cwd ?? now.cwd, step_id: turn?.id, timestamp, source_agent: subAgent?.name };
    if (!calls.add(call) || !turn) return;
    noteCall(turn, call);
    if (call.tool === "update_plan" && turn.tasks.length === 0)
      turn.tasks = blocksOf(fieldsOf(call.args).plan).flatMap(({ step }) => stringOr(step) ?? []);
  }

  function readEvent(event: JsonObject, at?: string) {
    const [prompt, ending, scripted] = [promptIn(event), endingIn(event), scriptedCallIn(event)];
    if (scripted) addCall(scripted, at);
    if (prompt && !subAgent) readPrompt(prompt, at);
    if (ending) calls.noteEnding(ending);
    if (event.type === "task_started") now.turnId = stringOr(event.turn_id);
    if (event.type === "token_count") readTokens(fieldsOf(event.info));
  }

  function readCall(item: JsonObject, timestamp?: string) {
    const found = callIn(item);
    const call_id = stringOr(item.call_id) ?? stringOr(item.id) ?? (timestamp && `call-${timestamp}`);
    if (!found || !call_id || runsScript(item)) return;
    const { workdir, tool, args } = found;
    const cwd = workdir && now.cwd && !/^([\\/]|\w:)/.test(workdir) ? posix.join(now.cwd, workdir) : workdir;
    // A hosted search is over when it is recorded.
    const success = item.type === "web_search_call" ? item.status !== "failed" : undefined;
    addCall({ call_id, tool, args, cwd, success }, timestamp);
  }

  function readItem(item: JsonObject, at?: string) {
    const turn = turns.at(-1);
    if (item.type === "message") {
      const words = textOf(blocksOf(item.content).map((block) => ({ ...block, type: "text" })));
      if (turn && words && item.role === "assistant") noteWords(turn, words, at);
    } else if (item.type === "function_call_output" || item.type === "custom_tool_call_output")
      calls.noteOutput(String(item.call_id), item.output);
    else readCall(item, at);
  }

  for (const line of lines) {
    const [payload, at] = [fieldsOf(line.payload), timeOf(line)?.toISOString()];
    if (line.type === "event_msg") readEvent(payload, at);
    else if (line.type === "response_item") readItem(payload, at);
    else if (line.type === "session_meta" || line.type === "turn_context") {
      now.cwd = stringOr(payload.cwd) ?? now.cwd;
      now.model = stringOr(payload.model) ?? now.model;
    }
  }
  const session = { agent: "Codex", runId: subAgent?.runId ?? stringOr(meta.id), workspace: stringOr(meta.cwd) };
  return historyOf({ ...session, turns, calls: calls.finished(), warnings });
}

/** The error with which the last turn ended, if it did. */
export function errorAtEnd(text: string): string | undefined {
  const events = parseJsonLines(text).lines.map(({ payload }) => fieldsOf(payload));
  const last = events.findLast(({ type }) => type === "task_complete" || type === "turn_aborted");
  // By the time that the next prompt reaches the hook, its turn has started but holds no prompt yet.
  const isLastTurn = last && !events.slice(events.lastIndexOf(last)).some(promptIn);
  return isLastTurn ? stringOr(fieldsOf(last.error).message) : undefined;
}
