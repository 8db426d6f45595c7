import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedAttempt, ImportedCall } from "@/lib/contract/imports";
import { interpretationOf, type Move } from "@/lib/rules/evidence/commitment";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { head, oneLine } from "@/lib/text/plain";
import { isCorrection } from "@/lib/wording/correction";
import type { History } from "../history";
import type { Relatives } from "../sub-agents";
import { blocksOf, stringOr } from "../transcript-lines";
import { TurnSightings } from "../transcript-sightings";
import { type Chat, parseChat } from "./chat-file";
import { readToolResult, textsIn } from "./tool-results";

/** What Gemini CLI itself says in the person's name: context, a summary of the history, and a nudge. */
const NOT_A_PROMPT = /^(<(session|hook)_context>|(System: )?Please continue\.$)|<state_snapshot>/;
const REPLY_TO_SUMMARY = "Got it. Thanks for the additional context!";

/** `displayContent` is what was typed, where `content` also holds the files that it named. */
export function promptIn({ type, content, displayContent }: JsonObject): string | undefined {
  if (type !== "user" || blocksOf(content).some((part) => part.functionResponse)) return undefined;
  const typed = textsIn(displayContent ?? content).filter((text) => !NOT_A_PROMPT.test(text.trim()));
  const prompt = typed.join("\n").trim();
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
function spend(sightings: TurnSightings, { id, model, tokens }: JsonObject): void {
  if (!isJsonObject(tokens)) return;
  const count = (name: string) => Number(tokens[name]) || 0;
  const usage = {
    input_tokens: count("input") + count("tool") - count("cached"),
    cache_read_input_tokens: count("cached"),
    output_tokens: count("output") + count("thoughts"),
  };
  sightings.spend({}, { id, model, usage });
}

/** A chat names no folder. Newer versions keep it two folders up; else a result may give the whole path of a file in it. */
export function workspaceOf({ messages }: Chat, { readNearby }: Relatives): string | undefined {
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

type Surroundings = Relatives & { sessionId?: string; workspace?: string };

/** A damaged sub-agent's file must not keep its session out. */
function messagesOfSubAgent(agentId: string, { sessionId, readNearby }: Surroundings): JsonObject[] | undefined {
  const path = `${sessionId}/${agentId}`;
  try {
    const text = /^[\w-]+\/[\w-]+$/.test(path) ? readNearby?.(`${path}.jsonl`) : undefined;
    return text === undefined ? undefined : parseChat(text).messages;
  } catch {
    return undefined;
  }
}

/** What the agent and its sub-agents said, called and spent in the messages of one turn. */
export function readWork(messages: readonly JsonObject[], surroundings: Surroundings) {
  const { workspace } = surroundings;
  const sightings = new TurnSightings();
  const calls: ImportedCall[] = [];
  const moves: Move[] = [];
  const recordedAgents = new Set<string>();
  let [lastWords, lastActiveAt, plan]: (string | undefined)[] = [];

  function readReply(message: JsonObject, source_agent?: string): void {
    const words = textsIn(message.content).join("").trim();
    if (message.type !== "gemini" || words === REPLY_TO_SUMMARY) return;
    const timestamp = timestampOf(message);
    spend(sightings, message);
    if (words) sightings.say(words, { timestamp, source_agent });
    if (words && !source_agent) {
      lastWords = words;
      moves.push({ said: words });
    }
    lastActiveAt = timestamp ?? lastActiveAt;
    for (const call of callsIn(message)) {
      const [call_id, tool, args] = [String(call.id), String(call.name), call.args ?? {}];
      sightings.call(call_id, source_agent);
      calls.push({ call_id, tool, args, source_agent, cwd: workspace, timestamp, ...resultOf(call) });
      if (source_agent) continue;
      moves.push({ tool, args, cwd: workspace });
      plan ??= planIn(call);
      readSubAgent(call);
    }
  }

  function readSubAgent({ agentId, args, name }: JsonObject): void {
    if (typeof agentId !== "string" || sightings.delegates.has(agentId)) return;
    sightings.delegates.add(agentId);
    const own = messagesOfSubAgent(agentId, surroundings);
    if (own) recordedAgents.add(agentId);
    const label = oneLine((isJsonObject(args) && stringOr(args.agent_name)) || String(name), 100);
    for (const message of own ?? []) readReply(message, label);
  }

  for (const message of messages) readReply(message);
  const interpretation = interpretationOf({ moves, plan, workspace });
  return { calls, interpretation, lastWords, lastActiveAt, sightings: sightings.toSightings(recordedAgents) };
}

/** Each real prompt starts a step; everything until the next one is its work. */
export function readGeminiChat(text: string, relatives: Relatives = {}): History {
  const chat = parseChat(text);
  const { sessionId, warnings } = chat;
  const workspace = workspaceOf(chat, relatives);
  const turns: JsonObject[][] = [];
  for (const message of chat.messages) if (promptIn(message) || !turns.at(-1)?.push(message)) turns.push([message]);

  const attempts: ImportedAttempt[] = [];
  const calls = new Map<string, ImportedCall>();
  for (const messages of turns) {
    const work = readWork(messages, { ...relatives, sessionId, workspace });
    const [first = {}] = messages;
    const instruction = promptIn(first);
    const step_id = instruction && String(first.id);
    for (const call of work.calls) calls.set(call.call_id, { ...call, step_id });
    if (!step_id) continue;
    const { interpretation, lastWords, lastActiveAt, sightings } = work;
    const tools_used = [...new Set(work.calls.map(({ tool }) => tool))];
    const post = { step_id, actual_output: lastWords ?? "", met_commitment: null, tools_used, timestamp: lastActiveAt };
    const pre = { step_id, instruction, interpretation, timestamp: timestampOf(first) };
    attempts.push({ step_id, pre, post: lastWords || tools_used.length > 0 ? post : undefined, sightings });
  }
  const goal = stringOr(attempts[0]?.pre?.instruction);
  const details = { agent: "Gemini CLI", goal: goal && head(goal, 2_000), workspace };
  return { source: "transcript", runId: sessionId, details, attempts, calls: [...calls.values()], warnings };
}
