import { join } from "node:path";
import type { Decoded, EventKind, Origin } from "@/cli/hook/events";
import type { Harness } from "@/cli/hook/harness";
import { leaveNote, readNote } from "@/cli/hook/notes";
import { stringOr } from "@/lib/formats/transcript-lines";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { isCorrection } from "@/lib/wording/correction";
import { parse } from "@/sdk/json";
import { required } from "../fields";
import { inOwnForm } from "./claude-form";
import { copilotHome, type Input } from "./protocol";

/** An event names no kind, so its fields have to tell. */
export function kindOf(event: JsonObject): EventKind | undefined {
  const input = inOwnForm(event);
  if (input.hookName === "permissionRequest") return undefined;
  if (input.toolResult !== undefined) return "result";
  if (input.toolName !== undefined || input.toolArgs !== undefined) return "error" in input ? "result" : "call";
  if (event.hook_event_name === "PreToolUse") return "call";
  required(input, "sessionId");
  // A sub-agent's brief and its end are part of the turn that started it.
  if (input.agentId) return undefined;
  if (input.prompt !== undefined) return "prompt";
  if (input.stopReason) return "turnEnd";
  if (input.trigger) return "compaction";
  if (input.source) return "sessionStart";
  return input.reason ? "sessionEnd" : undefined;
}

const rootOf = (agentId: string) => `copilot-session-of-${agentId}`;

/** A sub-agent's events carry its own id as the session's, and name only its parent, which may be a sub-agent too. */
function sessionOf(input: Input): string {
  const { agentId, parentAgentId } = input;
  if (!agentId || !parentAgentId) return required(input, "sessionId");
  const known = readNote(rootOf(agentId))?.text;
  if (known) return known;
  const root = readNote(rootOf(parentAgentId))?.text || parentAgentId;
  leaveNote(rootOf(agentId), root);
  return root;
}

export function originOf(event: JsonObject): Origin {
  const input = inOwnForm(event);
  const sessionId = sessionOf(input);
  return {
    sessionId,
    cwd: input.cwd,
    transcriptPath: input.transcriptPath ?? join(copilotHome(), "session-state", sessionId, "events.jsonl"),
    subAgent: input.agentId ? { id: input.agentId, type: input.agentType } : undefined,
  };
}

/** Some versions send the arguments as JSON text. A patch is text of another kind, and stays as it is. */
function argumentsOf({ toolArgs = {} }: Input): unknown {
  return typeof toolArgs === "string" && toolArgs.trimStart().startsWith("{") ? parse(toolArgs) : toolArgs;
}

const callOf = (input: Input) => ({ tool: required(input, "toolName"), args: argumentsOf(input) });

const isShell = ({ toolName }: Input) => toolName === "bash" || toolName === "powershell";

/** Copilot calls every command that it could start a success, and says on a last line how it went. */
function outcomeOfCommand(text: string): { success: boolean; output: string } {
  const start = text.trimEnd().lastIndexOf("\n") + 1;
  const [printed, ending] = [text.slice(0, start).trimEnd(), text.slice(start).trim()];
  const code = /^<.{0,80}\b(?:completed|exited) with exit code (-?\d+)>$/.exec(ending)?.[1];
  if (code === "0") return { success: true, output: printed };
  if (code) return { success: false, output: `Exit code ${code}\n${printed}`.trimEnd() };
  const goesOn = /^<command .{0,80}(in (the )?(detached )?background|still running)/.test(ending);
  return { success: true, output: goesOn ? `Command running in background.\n${text}` : text };
}

function result(input: Input): Decoded["result"] {
  const { toolResult, error } = input;
  const text = stringOr(toolResult?.textResultForLlm) ?? "";
  const known = { call: callOf(input), cancelled: false };
  if (!toolResult || (toolResult.resultType ?? "success") !== "success")
    return { ...known, success: false, output: stringOr(error) ?? (text || "The tool failed.") };
  return { ...known, ...(isShell(input) ? outcomeOfCommand(text) : { success: true, output: text }) };
}

export const withoutNoticeTags = (text: string) => text.replace(/<\/?system_notification>/g, "").trim();

function noticeIn(prompt: string): string | undefined {
  if (isCorrection(prompt)) return prompt;
  return prompt.startsWith("<system_notification>") ? withoutNoticeTags(prompt) : undefined;
}

export const decode: Harness["decode"] = {
  sessionStart: ({ source }) => ({ after: source === "resume" ? "resume" : undefined }),
  prompt: ({ prompt = "" }: Input) => ({ text: prompt, notice: noticeIn(prompt) }),
  call(event) {
    const input = inOwnForm(event);
    const call = callOf(input);
    const { description, requestSandboxBypass } = isJsonObject(call.args) ? call.args : ({} as JsonObject);
    const rationale = isShell(input) ? stringOr(description) : undefined;
    return { ...call, rationale, leavesSandbox: Boolean(requestSandboxBypass) };
  },
  result: (event) => result(inOwnForm(event)),
  compaction: () => ({}),
  turnEnd: () => ({}),
  sessionEnd: () => ({}),
};
