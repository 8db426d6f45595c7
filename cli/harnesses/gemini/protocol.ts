import type { EventKind } from "@/cli/hook/events";

/** With the grace, under the 60 s after which Gemini CLI runs the call if the hook's settings name no timeout. */
export const DEFAULT_WAIT_SECONDS = 40;

/**
 * Every event of Gemini CLI's that the hook answers, and what is lost if the settings lack it. PreCompress is left out,
 * because it comes before every request to the model, whether or not anything is then compressed.
 */
export const EVENTS: Record<string, { kind: EventKind; loss: string }> = {
  SessionStart: { kind: "sessionStart", loss: "a resumed session keeps its old grants" },
  BeforeAgent: { kind: "prompt", loss: "prompts do not become steps" },
  BeforeTool: { kind: "call", loss: "no call is held" },
  AfterTool: { kind: "result", loss: "results are not recorded, and notes do not reach the agent" },
  AfterAgent: { kind: "turnEnd", loss: "a turn's work is not reviewed" },
  SessionEnd: { kind: "sessionEnd", loss: "runs never end" },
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
