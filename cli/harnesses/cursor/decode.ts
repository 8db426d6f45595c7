import type { Decoded, EventKind, Origin } from "@/cli/hook/events";
import type { Harness } from "@/cli/hook/harness";
import { stringOr } from "@/lib/formats/transcript-lines";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { isCorrection } from "@/lib/wording/correction";
import { parse } from "@/sdk/json";
import { required } from "../fields";
import { EVENTS, type Input } from "./protocol";

/** Passing these would let calls run unchecked for someone who had put the hook on them alone. */
const MISPLACED = ["beforeShellExecution", "beforeMCPExecution", "beforeReadFile", "PreToolUse"];

/** Cursor's events begin with a small letter, and Claude Code's with a capital. */
export const sentToClaudeHook = (input: JsonObject): boolean =>
  "conversation_id" in input && /^[a-z]/.test(String(input.hook_event_name));

export function kindOf(input: Input): EventKind | undefined {
  const name = required(input, "hook_event_name");
  // The next prompt closes an interrupted turn, and a call that was denied has no result.
  if (name === "stop" && input.status === "aborted") return undefined;
  if (name === "postToolUseFailure" && input.failure_type === "permission_denied") return undefined;
  if (name === "stop" && input.status === "error") return "turnFailure";
  return MISPLACED.includes(name) ? "call" : EVENTS[name]?.kind;
}

/** Cursor sends a result, and the arguments of an MCP tool, as JSON text. */
function unwrapped(value: unknown): unknown {
  try {
    return typeof value === "string" && value.startsWith("{") ? parse(value) : value;
  } catch {
    return value;
  }
}

export function originOf(input: Input): Origin {
  // On Windows a root is written as /c:/project.
  const workspace = stringOr(input.workspace_roots?.[0])?.replace(/^\/(?=[a-z]:)/i, "");
  return {
    sessionId: stringOr(input.session_id) ?? required(input, "conversation_id"),
    workspace,
    cwd: stringOr(input.cwd) ?? workspace,
    transcriptPath: stringOr(input.transcript_path),
  };
}

const callOf = (input: Input) => ({ tool: required(input, "tool_name"), args: unwrapped(input.tool_input) ?? {} });

/** With some models an id has a line break in it. */
const callIdOf = ({ tool_use_id }: Input) => stringOr(tool_use_id)?.replace(/\s+/g, "-");

function result(input: Input): Decoded["result"] {
  const known = { callId: callIdOf(input), call: callOf(input), cancelled: input.is_interrupt === true };
  if (input.hook_event_name === "postToolUseFailure")
    return { ...known, success: false, output: input.error_message || "The tool failed." };
  const output = unwrapped(input.tool_output);
  if (input.tool_name !== "Shell" || !isJsonObject(output) || typeof output.exitCode !== "number")
    return { ...known, success: true, output };
  const printed = [output.output ?? output.stdout, output.stderr].filter(stringOr).join("\n");
  return output.exitCode === 0
    ? { ...known, success: true, output: printed }
    : { ...known, success: false, output: `Exit code ${output.exitCode}\n${printed}` };
}

/** Cursor's transcript holds no tokens. Its count of input includes what came from the cache. */
function usageIn(input: Input) {
  const { input_tokens, output_tokens = 0, cache_read_tokens = 0, cache_write_tokens = 0 } = input;
  if (input_tokens === undefined) return undefined;
  return [{ model: input.model || "unknown", input_tokens, output_tokens, cache_read_tokens, cache_write_tokens }];
}

export const decode: Harness["decode"] = {
  sessionStart: () => ({}),
  prompt: ({ prompt = "" }: Input) => ({ text: prompt, notice: isCorrection(prompt) ? prompt : undefined }),
  call(input: Input) {
    if (input.hook_event_name !== "preToolUse")
      throw new Error(`The hook belongs on preToolUse, and not on ${input.hook_event_name}.`);
    return { ...callOf(input), callId: callIdOf(input), leavesSandbox: false };
  },
  result,
  compaction: () => ({}),
  turnEnd: (input: Input) => ({ usage: usageIn(input) }),
  turnFailure: () => ({ cause: "Cursor ended the turn with an error." }),
  sessionEnd: () => ({}),
};
