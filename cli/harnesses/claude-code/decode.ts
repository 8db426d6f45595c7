import { readFileSync } from "node:fs";
import type { EventKind, Origin } from "@/cli/hook/events";
import type { Harness } from "@/cli/hook/harness";
import { blocksOf, stringOr } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";
import { required } from "../fields";
import { EVENTS, type Input, TOOLS } from "./protocol";

export function kindOf(input: Input): EventKind | undefined {
  const kind = EVENTS[required(input, "hook_event_name")]?.kind;
  return kind === "call" && input.tool_name === TOOLS.questions ? "questions" : kind;
}

export const originOf = (input: Input): Origin => ({
  sessionId: required(input, "session_id"),
  cwd: input.cwd,
  transcriptPath: input.transcript_path,
  turnId: input.prompt_id,
  subAgent: input.agent_id ? { id: input.agent_id, type: input.agent_type } : undefined,
});

export const argumentsOf = ({ tool_input }: Input) => (isJsonObject(tool_input) ? tool_input : {});

const callOf = (input: Input) => ({ tool: required(input, "tool_name"), args: input.tool_input ?? {} });

const intendedCall = (input: Input) => ({
  ...callOf(input),
  rationale: input.tool_name === TOOLS.shell ? stringOr(argumentsOf(input).description) : undefined,
});

function planIn(input: Input): string {
  const { plan, planFilePath } = argumentsOf(input);
  const saved = () => (typeof planFilePath === "string" ? readFileSync(planFilePath, "utf8") : undefined);
  return stringOr(plan) ?? stringOr(saved()) ?? "The agent wants to stop planning and start, and gave no plan.";
}

export const questionsIn = (input: Input) =>
  blocksOf(argumentsOf(input).questions).map(({ question, options, multiSelect }) => ({
    text: String(question),
    multiple: multiSelect === true,
    // The card shows an option with its description, and Claude Code wants the label alone back.
    labels: new Map(
      blocksOf(options).map(({ label, description }) => [[label, description].filter(Boolean).join(": "), label]),
    ),
  }));

function outputOf(response: unknown): unknown {
  if (!isJsonObject(response) || typeof response.stdout !== "string") return response;
  // A command that was moved to the background has succeeded only in starting.
  const moved = response.backgroundTaskId && `Command running in background with ID: ${response.backgroundTaskId}`;
  return [moved, response.stdout, response.stderr].filter(Boolean).join("\n");
}

function noticeIn({ prompt = "", source = "" }: Input): string | undefined {
  if (prompt.trimStart().startsWith("<task-notification>"))
    return /<summary>([^<]*)/.exec(prompt)?.[1] ?? "A background task ended";
  return /^system$|_wakeup$|_event$/.test(source) ? prompt : undefined;
}

export const decode: Harness["decode"] = {
  sessionStart: ({ source }: Input) => ({
    after: source === "compact" ? "compaction" : source === "resume" ? "resume" : undefined,
  }),
  prompt: (input: Input) => ({ text: input.prompt ?? "", notice: noticeIn(input) }),
  call: (input: Input) => ({
    ...intendedCall(input),
    callId: required(input, "tool_use_id"),
    plan: input.tool_name === TOOLS.plan ? planIn(input) : undefined,
    leavesSandbox: Boolean(argumentsOf(input).dangerouslyDisableSandbox),
  }),
  questions: (input: Input) => ({
    callId: required(input, "tool_use_id"),
    questions: questionsIn(input).map(({ labels, ...question }) => ({ ...question, options: [...labels.keys()] })),
  }),
  permission: intendedCall,
  result(input: Input) {
    const { error = "The tool failed.", tool_response: response } = input;
    return {
      callId: required(input, "tool_use_id"),
      call: input.tool_name ? callOf(input) : undefined,
      cancelled: input.is_interrupt || (isJsonObject(response) && response.interrupted === true),
      ...(input.hook_event_name === "PostToolUse"
        ? { success: true, output: outputOf(response) }
        : { success: false, output: error }),
    };
  },
  compaction: () => ({}),
  turnEnd: (input: Input) => ({ lastMessage: input.last_assistant_message }),
  turnFailure: ({ last_assistant_message, error_details, error }: Input) => ({
    cause: last_assistant_message || error_details || `API error: ${error ?? "unknown"}`,
  }),
  sessionEnd: () => ({}),
};
