import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedCall } from "@/lib/contract/imports";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { isCorrection } from "@/lib/wording/correction";
import type { History } from "../history";
import type { Relatives } from "../sub-agents";
import { blocksOf, stringOr } from "../transcript-lines";
import { historyOf, newTurn, noteCall, noteWords, type Turn } from "../turn";
import { type Chat, parseChat } from "./chat-file";
import { readToolResult, textsIn, withoutNamedFiles } from "./content";

/** What Gemini CLI itself says in the person's name: context, a summary of the history, and a nudge. */
const NOT_A_PROMPT = /^(<(session|hook)_context>|(System: )?Please continue\.$)|<state_snapshot>/;
const REPLY_TO_SUMMARY = "Got it. Thanks for the additional context!";

function promptIn({ type, content }: JsonObject): string | undefined {
  if (type !== "user" || blocksOf(content).some((part) => part.functionResponse)) return undefined;
  const typed = textsIn(content).filter((text) => !NOT_A_PROMPT.test(text.trim()));
  const prompt = withoutNamedFiles(typed.join("")).trim();
  return isCorrection(prompt) ? undefined : stringOr(prompt);
}

const timestampOf = (record: JsonObject) => timeOf(record)?.toISOString();

const callsIn = ({ toolCalls }: JsonObject) =>
  blocksOf(toolCalls).filter(({ id, name }) => stringOr(id) && stringOr(name));

function resultOf({ name, status, result }: JsonObject): Pick<ImportedCall, "success" | "output"> {
  if (status !== "success" && status !== "error" && status !== "cancelled") return {};
  const { functionResponse } = blocksOf(result).find((part) => part.functionResponse) ?? {};
  const response = isJsonObject(functionResponse) ? functionResponse.response : undefined;
  const { output, error } = isJsonObject(response) ? response : { output: result, error: undefined };
  return readToolResult(
    String(name),
    output ?? error,
    status === "success" ? undefined : `The call ended as ${status}.`,
  );
}

function planIn({ name, args }: JsonObject): string | undefined {
  if (name !== "write_todos" || !isJsonObject(args)) return undefined;
  const todos = blocksOf(args.todos).flatMap(({ description }) => stringOr(description) ?? []);
  return stringOr(todos.map((todo) => `- ${todo}`).join("\n"));
}

/** Thinking is billed as output, and what tools put in the prompt as input. `input` includes what was cached. */
function spend({ sightings }: Turn, { id, model, tokens }: JsonObject): void {
  if (!isJsonObject(tokens)) return;
  const count = (name: string) => Number(tokens[name]) || 0;
  sightings.spendOn(String(id), {
    model,
    input_tokens: count("input") + count("tool"),
    output_tokens: count("output") + count("thoughts"),
    cache_read_tokens: count("cached"),
  });
}

/** A chat names no folder. Newer versions keep it two folders up; else a result may give the whole path of a file in it. */
function workspaceOf({ messages }: Chat, { readNearby }: Relatives): string | undefined {
  const marked = stringOr(readNearby?.("../.project_root")?.trim());
  if (marked) return marked;
  for (const call of messages.flatMap(callsIn)) {
    const path = isJsonObject(call.args) && stringOr(call.args.file_path);
    const [, whole] = /^Successfully [a-z ]+ file: (.{1,4096})/.exec(resultOf(call).output ?? "") ?? [];
    const end = path && whole ? whole.lastIndexOf(`/${path}`) : -1;
    if (end > 0) return whole?.slice(0, end);
  }
  return undefined;
}

/** A damaged sub-agent's file must not keep its session out. */
function chatOfSubAgent(path: string, { readNearby }: Relatives): Chat | undefined {
  try {
    const text = /^[\w-]+\/[\w-]+$/.test(path) ? readNearby?.(`${path}.jsonl`) : undefined;
    return text === undefined ? undefined : parseChat(text);
  } catch {
    return undefined;
  }
}

/** Each real prompt starts a step; everything until the next one is its work. */
export function readGeminiChat(text: string, relatives: Relatives = {}): History {
  const chat = parseChat(text);
  const { sessionId: runId, warnings } = chat;
  const workspace = workspaceOf(chat, relatives);
  const turns: Turn[] = [];
  const calls = new Map<string, ImportedCall>();
  const recordedAgents = new Set<string>();

  function readReply(message: JsonObject, source_agent?: string): void {
    const words = textsIn(message.content).join("").trim();
    if ((message.type !== "gemini" && !message.toolCalls) || words === REPLY_TO_SUMMARY) return;
    const [turn, timestamp] = [turns.at(-1), timestampOf(message)];
    if (turn) spend(turn, message);
    if (words && source_agent) turn?.sightings.say(words, { timestamp, source_agent });
    else if (words && turn) noteWords(turn, words, timestamp);
    for (const recorded of callsIn(message)) {
      const named = { call_id: String(recorded.id), tool: String(recorded.name), args: recorded.args ?? {} };
      const call = { ...named, step_id: turn?.id, source_agent, cwd: workspace, timestamp, ...resultOf(recorded) };
      calls.set(call.call_id, call);
      if (source_agent) turn?.sightings.call(call.call_id, source_agent);
      else if (turn) {
        noteCall(turn, call);
        turn.plan ??= planIn(recorded);
        readSubAgent(turn, recorded);
      }
    }
  }

  function readSubAgent({ sightings }: Turn, { agentId, args, name }: JsonObject): void {
    if (typeof agentId !== "string" || recordedAgents.has(agentId)) return;
    sightings.delegates.add(agentId);
    const own = chatOfSubAgent(`${runId}/${agentId}`, relatives);
    if (!own) return;
    recordedAgents.add(agentId);
    const label = oneLine((isJsonObject(args) && stringOr(args.agent_name)) || name, 100);
    for (const message of own.messages) readReply(message, label);
  }

  for (const message of chat.messages) {
    const prompt = promptIn(message);
    if (prompt) turns.push(newTurn(String(message.id), prompt, timestampOf(message)));
    else readReply(message);
  }
  const agent = "Gemini CLI";
  return historyOf({ agent, runId, workspace, turns, calls: [...calls.values()], recordedAgents, warnings });
}
