import type { AnsweredEvent } from "@/cli/harnesses/answered-event";

export const PROJECT_HOOKS = ".cursor/hooks.json";

/** Cursor does not say how long it waits for a hook that names no timeout, so this assumes as little as 30 s. */
export const ASSUMED_TIMEOUT_SECONDS = 30;
export const DEFAULT_WAIT_SECONDS = 10;

/** The narrower hooks, such as `beforeShellExecution`, are left out, since they would repeat these calls. */
export const EVENTS: Record<string, AnsweredEvent> = {
  sessionStart: { kind: "sessionStart", loss: "a run begins only with its first prompt" },
  beforeSubmitPrompt: { kind: "prompt" },
  preToolUse: { kind: "call" },
  postToolUse: { kind: "result" },
  postToolUseFailure: { kind: "result", loss: "failures are not counted" },
  preCompact: { kind: "compaction" },
  stop: { kind: "turnEnd" },
  sessionEnd: { kind: "sessionEnd" },
};

/** What Cursor writes to a hook's stdin. Each event has only some of these. */
export type Input = {
  hook_event_name?: string;
  conversation_id?: string;
  session_id?: string;
  workspace_roots?: string[];
  transcript_path?: string | null;
  cwd?: string;
  model?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
  tool_output?: unknown;
  error_message?: string;
  failure_type?: string;
  is_interrupt?: boolean;
  status?: string;
  input_tokens?: number;
  output_tokens?: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
};
