import { timeOf } from "@/lib/contract/checkpoint";
import type { ImportedAttempt, ImportedCall } from "@/lib/contract/imports";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import type { History } from "./history";
import { type Relatives, subAgentNames, unwrapProgress } from "./sub-agents";
import { blocksOf, parseJsonLines, promptOf, promptTypedMidTurn, stringOr, textOf } from "./transcript-lines";

/** The kinds of line that name no session. A file may hold nothing else. */
const WITHOUT_SESSION: unknown[] = ["summary", "file-history-snapshot"];

type Turn = {
  id: string;
  prompt: string;
  /** What the person typed while the agent was at work. */
  additions: string[];
  startedAt?: string;
  plan?: string;
  firstWords?: string;
  lastWords?: string;
  lastActiveAt?: string;
  answered: boolean;
  tools: Set<string>;
};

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

function toAttempt(turn: Turn): ImportedAttempt {
  const step_id = turn.id;
  const interpretation = turn.plan ?? turn.firstWords ?? null;
  const instruction = [turn.prompt, ...turn.additions].join("\n\nAdded during the turn: ");
  const pre = { step_id, instruction, interpretation, timestamp: turn.startedAt };
  const report = { actual_output: turn.lastWords ?? "", met_commitment: null, tools_used: [...turn.tools] };
  return { step_id, pre, post: turn.answered ? { step_id, ...report, timestamp: turn.lastActiveAt } : undefined };
}

/** Each real prompt starts a step; everything until the next one is its work. */
export function readTranscript(text: string, relatives: Relatives = {}): History {
  const { lines, warnings } = parseJsonLines(text);
  const turns: Turn[] = [];
  const calls = new Map<string, ImportedCall>();
  let unansweredCommand: Turn | undefined;
  const subAgents = subAgentNames(relatives);

  function newTurn(line: JsonObject, prompt: string, startedAt?: string): Turn {
    const id = stringOr(line.uuid) ?? `prompt-${turns.length + 1}`;
    return { id, prompt, additions: [], startedAt, answered: false, tools: new Set() };
  }

  function readUser(line: JsonObject, content: unknown, at?: string) {
    for (const block of blocksOf(content)) {
      const call = block.type === "tool_result" && calls.get(stringOr(block.tool_use_id) ?? "");
      if (call) Object.assign(call, { success: block.is_error !== true, output: textOf(block.content) });
    }
    if (textOf(content).startsWith("<local-command-stdout>")) unansweredCommand = undefined;
    const prompt = promptOf(line, content);
    if (!prompt) return;
    const turn = newTurn(line, prompt.text, at);
    unansweredCommand = prompt.isCommand ? turn : undefined;
    if (!prompt.isCommand) turns.push(turn);
  }

  /** The turn goes on, and its last words answer both messages, so they stay one step. */
  function readAttachment(line: JsonObject, at?: string) {
    const typed = promptTypedMidTurn(line);
    if (!typed) return;
    const turn = unansweredCommand ?? turns.at(-1);
    if (turn) turn.additions.push(typed);
    else turns.push(newTurn(line, typed, at));
  }

  function readAssistant(line: JsonObject, content: unknown, at?: string, source_agent?: string) {
    if (unansweredCommand) turns.push(unansweredCommand);
    unansweredCommand = undefined;
    const turn = turns.at(-1);
    if (turn) Object.assign(turn, { answered: true, lastActiveAt: at ?? turn.lastActiveAt });
    const own = line.isSidechain ? undefined : turn;
    const words = textOf(content);
    if (own && words) Object.assign(own, { firstWords: own.firstWords ?? words, lastWords: words });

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
    if (line.type === "user") readUser(line, message.content, at);
    else if (line.type === "assistant") readAssistant(line, message.content, at, subAgent);
  }

  const first = (field: string) => lines.map((line) => stringOr(line[field])).find(Boolean);
  const runId = first("sessionId");
  if (!runId && turns.length + calls.size === 0 && !lines.some((line) => WITHOUT_SESSION.includes(line.type))) {
    throw new Error("It is JSON Lines, but not a Claude Code transcript.");
  }
  const details = { agent: "Claude Code", goal: turns[0] && oneLine(turns[0].prompt, 2_000), workspace: first("cwd") };
  return { source: "transcript", runId, details, attempts: turns.map(toAttempt), calls: [...calls.values()], warnings };
}
