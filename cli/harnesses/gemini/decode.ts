import type { Origin } from "@/cli/hook/events";
import type { Harness } from "@/cli/hook/harness";
import { readToolResult, SHELL_TOOL, withoutNamedFiles } from "@/lib/formats/gemini/content";
import { stringOr } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";
import { isCorrection } from "@/lib/wording/correction";
import { required } from "../fields";
import { EVENTS, type Input } from "./protocol";

export const kindOf = (input: Input) => EVENTS[required(input, "hook_event_name")]?.kind;

export const originOf = (input: Input): Origin => ({
  sessionId: required(input, "session_id"),
  cwd: input.cwd,
  transcriptPath: stringOr(input.transcript_path),
});

export const argumentsOf = ({ tool_input }: Input) => (isJsonObject(tool_input) ? tool_input : {});

const callOf = (input: Input) => ({ tool: required(input, "tool_name"), args: input.tool_input ?? {} });

export const decode: Harness["decode"] = {
  sessionStart: ({ source }: Input) => ({ after: source === "resume" ? "resume" : undefined }),
  // Gemini CLI announces the hook's own correction as a new prompt.
  prompt: ({ prompt = "" }: Input) => {
    const text = withoutNamedFiles(prompt);
    return { text, notice: isCorrection(text) ? text : undefined };
  },
  call: (input: Input) => ({
    ...callOf(input),
    rationale: input.tool_name === SHELL_TOOL ? stringOr(argumentsOf(input).description) : undefined,
    leavesSandbox: Boolean(argumentsOf(input).additional_permissions),
  }),
  result(input: Input) {
    const call = callOf(input);
    const { llmContent, error } = input.tool_response ?? {};
    const failure = error ? (stringOr(error.message) ?? "The tool failed.") : undefined;
    const { success, output } = readToolResult(call.tool, llmContent, failure);
    const cancelled = call.tool === SHELL_TOOL && output.startsWith("Command was cancelled by user");
    return { call, cancelled, output, success: success && !cancelled };
  },
  turnEnd: ({ prompt_response }: Input) => ({ allMessages: prompt_response }),
  sessionEnd: () => ({}),
};
