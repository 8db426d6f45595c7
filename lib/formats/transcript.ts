import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedCall } from "@/lib/contract/imports";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { type History, WrongFormatError } from "./history";
import { type Relatives, subAgentNames, unwrapProgress } from "./sub-agents";
import { blocksOf, parseJsonLines, promptOf, promptTypedMidTurn, stringOr, textOf } from "./transcript-lines";
import { historyOf, newTurn, type Turn } from "./turn";

/** The kinds of line that name no session. A file may hold nothing else. */
const WITHOUT_SESSION: unknown[] = ["summary", "file-history-snapshot"];

/** The plan that a call spells out, if it is one of the planning tools. */
function planIn(tool: string, args: unknown): string | undefined {
  if (!isJsonObject(args)) return undefined;
  if (tool === "ExitPlanMode") return stringOr(args.plan);
  if (tool !== "TodoWrite") return undefined;
  return stringOr(
    blocksOf(Array.isArray(args.todos) ? args.todos : [])
      .map((todo) => `- ${stringOr(todo.content) ?? ""}`)
      .join("\n"),
  );
}

/** The last of these, which are in order of time, that had begun by `at`. */
export function underWayAt<Item extends { startedAt?: string }>(items: readonly Item[], at = ""): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((items[middle]?.startedAt ?? "") <= at) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

function noteSightings({ sightings }: Turn, line: JsonObject, message: JsonObject, source_agent?: string): void {
  const words = textOf(message.content);
  if (words) sightings.say(words, { timestamp: timeOf(line)?.toISOString(), source_agent });
  const call = blocksOf(message.content).find((block) => block.type === "tool_use" && stringOr(block.id));
  if (call) sightings.call(String(call.id), source_agent);
  sightings.spend(line, message);
}

/** A sub-agent's own file holds no prompts, so its lines find their turn by time. Adds to `recorded` whom it read. */
function addSubAgents(turns: Turn[], { briefs, readSubAgents }: Relatives, recorded: Set<string>): void {
  if (!readSubAgents || turns.length === 0) return;
  const inSession = new Set(recorded);
  for (const { text, meta } of readSubAgents(turns.flatMap(({ sightings }) => [...sightings.delegates]))) {
    const names = subAgentNames({ briefs, meta });
    for (const line of linesIfWhole(text)) {
      const agentId = stringOr(line.agentId) ?? "";
      if (!isJsonObject(line.message) || line.message.model === "<synthetic>") continue;
      recorded.add(agentId);
      const name = names.nameOf(line, line.message.content);
      const turn = line.type === "assistant" && underWayAt(turns, timeOf(line)?.toISOString());
      // Progress lines repeat a sub-agent's calls, but not always its words or its last count of tokens.
      if (turn && inSession.has(agentId)) turn.sightings.spend(line, line.message);
      else if (turn) noteSightings(turn, line, line.message, name);
    }
  }
}

/** A damaged sub-agent's file must not keep its session out. */
function linesIfWhole(text: string): JsonObject[] {
  try {
    return parseJsonLines(text).lines;
  } catch {
    return [];
  }
}

/** Each real prompt starts a step; everything until the next one is its work. */
export function readTranscript(text: string, relatives: Relatives = {}): History {
  const { lines, warnings } = parseJsonLines(text);
  const turns: Turn[] = [];
  const calls = new Map<string, ImportedCall>();
  let unansweredCommand: Turn | undefined;
  const { briefs = new Map() } = relatives;
  const subAgents = subAgentNames({ ...relatives, briefs });
  const recordedAgents = new Set<string>();

  const turnOf = (line: JsonObject, prompt: string, at?: string) =>
    newTurn(stringOr(line.uuid) ?? `prompt-${turns.length + 1}`, prompt, at);

  function readUser(line: JsonObject, content: unknown, at?: string) {
    for (const block of blocksOf(content)) {
      const call = block.type === "tool_result" && calls.get(stringOr(block.tool_use_id) ?? "");
      if (call) Object.assign(call, { success: block.is_error !== true, output: textOf(block.content) });
    }
    const delegate = isJsonObject(line.toolUseResult) && stringOr(line.toolUseResult.agentId);
    if (delegate) turns.at(-1)?.sightings.delegates.add(delegate);
    if (textOf(content).startsWith("<local-command-stdout>")) unansweredCommand = undefined;
    const prompt = promptOf(line, content);
    if (!prompt) return;
    const turn = turnOf(line, prompt.text, at);
    unansweredCommand = prompt.isCommand ? turn : undefined;
    if (!prompt.isCommand) turns.push(turn);
  }

  /** The turn goes on, and its last words answer both messages, so they stay one step. */
  function readAttachment(line: JsonObject, at?: string) {
    const typed = promptTypedMidTurn(line);
    if (!typed) return;
    const turn = unansweredCommand ?? turns.at(-1);
    if (turn) turn.additions.push(typed);
    else turns.push(turnOf(line, typed, at));
  }

  function readAssistant(line: JsonObject, message: JsonObject, at?: string, source_agent?: string) {
    const { content } = message;
    if (unansweredCommand) turns.push(unansweredCommand);
    unansweredCommand = undefined;
    const turn = turns.at(-1);
    if (turn) Object.assign(turn, { answered: true, lastActiveAt: at ?? turn.lastActiveAt });
    const own = line.isSidechain ? undefined : turn;
    const words = textOf(content);
    if (own && words) {
      own.lastWords = words;
      own.moves.push({ said: words });
    }
    if (turn) noteSightings(turn, line, message, source_agent);

    for (const block of blocksOf(content)) {
      const [id, tool] = [stringOr(block.id), stringOr(block.name)];
      if (block.type !== "tool_use" || !id || !tool || calls.has(id)) continue;
      subAgents.noteCall(id, block.input);
      calls.set(id, {
        call_id: id,
        step_id: turn?.id,
        tool,
        args: block.input ?? {},
        source_agent,
        cwd: stringOr(line.cwd),
        timestamp: at,
      });
      turn?.tools.add(tool);
      own?.moves.push({ tool, args: block.input, cwd: stringOr(line.cwd) });
      const subject = tool === "TaskCreate" && isJsonObject(block.input) && stringOr(block.input.subject);
      if (subject) own?.tasks.push(subject);
      // A plan put to the person outranks a to-do list, whichever came first.
      if (own && (tool === "ExitPlanMode" || !own.plan)) own.plan = planIn(tool, block.input) ?? own.plan;
    }
  }

  for (const line of lines.map(unwrapProgress)) {
    const { message } = line;
    const at = timeOf(line)?.toISOString();
    if (line.type === "attachment") readAttachment(line, at);
    // The host writes its own notices under the model "<synthetic>".
    if (!isJsonObject(message) || message.model === "<synthetic>") continue;
    const subAgent = line.isSidechain ? subAgents.nameOf(line, message.content) : undefined;
    if (subAgent && typeof line.agentId === "string") recordedAgents.add(line.agentId);
    if (line.type === "user") readUser(line, message.content, at);
    else if (line.type === "assistant") readAssistant(line, message, at, subAgent);
  }
  addSubAgents(turns, { ...relatives, briefs }, recordedAgents);

  const first = (field: string) => lines.map((line) => stringOr(line[field])).find(Boolean);
  const runId = first("sessionId");
  if (!runId && turns.length + calls.size === 0 && !lines.some((line) => WITHOUT_SESSION.includes(line.type))) {
    throw new WrongFormatError("It is JSON Lines, but not a Claude Code transcript.");
  }
  const session = { agent: "Claude Code", runId, workspace: first("cwd"), turns, recordedAgents };
  return historyOf({ ...session, calls: [...calls.values()], warnings });
}
