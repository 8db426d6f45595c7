import type { EventKind, Origin } from "@/cli/hook/events";
import type { Harness } from "@/cli/hook/harness";
import { resultOfCommand } from "@/lib/formats/rollout-endings";
import { stringOr, textOf } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";
import { required } from "../fields";
import { exitCodeOf, startingFolder } from "./lookups";
import { EVENTS, type Input } from "./protocol";

export function kindOf(input: Input): EventKind | undefined {
  const kind = EVENTS[required(input, "hook_event_name")]?.kind;
  // A sub-agent's brief arrives as a prompt of the session, and must not end the turn of the agent that wrote it.
  return input.agent_id && !input.tool_name && kind !== "call" ? undefined : kind;
}

export function originOf(input: Input): Origin {
  const transcriptPath = stringOr(input.transcript_path);
  return {
    sessionId: required(input, "session_id"),
    cwd: input.cwd,
    // The model chooses the folder of a call, so that must not decide what counts as inside the workspace.
    workspace: input.tool_name ? transcriptPath && startingFolder(transcriptPath) : input.cwd,
    transcriptPath,
    turnId: input.turn_id,
    subAgent: input.agent_id ? { id: input.agent_id, type: input.agent_type } : undefined,
  };
}

const callOf = (input: Input) => ({ tool: required(input, "tool_name"), args: input.tool_input ?? {} });

/** Codex sends a failed command's output as it does any other's. */
function outcomeOf({ tool_name, tool_response: response, transcript_path }: Input, callId: string) {
  if (isJsonObject(response) && response.isError === true)
    return { success: false as const, output: textOf(response.content) || "The tool failed." };
  const exitCode = tool_name === "Bash" && transcript_path ? exitCodeOf(transcript_path, callId) : undefined;
  return exitCode ? resultOfCommand(stringOr(response) ?? "", exitCode) : { success: true as const, output: response };
}

export const decode: Harness["decode"] = {
  sessionStart: ({ source }: Input) => ({
    after: source === "compact" ? "compaction" : source === "resume" ? "resume" : undefined,
  }),
  prompt: ({ prompt = "" }: Input) => ({ text: prompt }),
  // Codex asks separately before a call leaves its sandbox, whatever this hook answers.
  call: (input: Input) => ({ ...callOf(input), callId: required(input, "tool_use_id"), leavesSandbox: false }),
  permission: (input: Input) => ({
    ...callOf(input),
    rationale: isJsonObject(input.tool_input) ? stringOr(input.tool_input.description) : undefined,
  }),
  result(input: Input) {
    const callId = required(input, "tool_use_id");
    return { callId, call: input.tool_name ? callOf(input) : undefined, cancelled: false, ...outcomeOf(input, callId) };
  },
  compaction: () => ({}),
  turnEnd: (input: Input) => ({ lastMessage: stringOr(input.last_assistant_message) }),
  sessionEnd: () => ({}),
};
