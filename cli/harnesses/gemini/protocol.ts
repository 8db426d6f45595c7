import type { AnsweredEvent } from "@/cli/harnesses/answered-event";

/** With the grace, under the 60 s after which Gemini CLI runs the call if the hook's settings name no timeout. */
export const DEFAULT_WAIT_SECONDS = 40;

/**
 * Every event of Gemini CLI's that the hook answers. PreCompress is left out,
 * because it comes before every request to the model, whether or not anything is then compressed.
 */
export const EVENTS: Record<string, AnsweredEvent> = {
  SessionStart: { kind: "sessionStart" },
  BeforeAgent: { kind: "prompt" },
  BeforeTool: { kind: "call" },
  AfterTool: { kind: "result", loss: "results are not recorded, and notes do not reach the agent" },
  AfterAgent: { kind: "turnEnd" },
  SessionEnd: { kind: "sessionEnd" },
};

/** What Gemini CLI writes to a hook's stdin. Each event has only some of these, and none has an id for a call or a turn. */
export type Input = {
  hook_event_name?: string;
  session_id?: string;
  transcript_path?: string;
  cwd?: string;
  source?: string;
  prompt?: string;
  prompt_response?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: { llmContent?: unknown; error?: { message?: string } };
};
