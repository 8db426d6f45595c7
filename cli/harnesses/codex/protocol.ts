import type { AnsweredEvent } from "@/cli/harnesses/answered-event";

/** Every event of Codex's that the hook answers. */
export const EVENTS: Record<string, AnsweredEvent> = {
  SessionStart: { kind: "sessionStart" },
  UserPromptSubmit: { kind: "prompt" },
  PreToolUse: { kind: "call" },
  PostToolUse: { kind: "result" },
  PreCompact: { kind: "compaction" },
  Stop: { kind: "turnEnd" },
  SessionEnd: { kind: "sessionEnd" },
  PermissionRequest: { kind: "permission" },
};

/** What Codex writes to a hook's stdin. Each event has only some of these. */
export type Input = {
  hook_event_name?: string;
  session_id?: string;
  transcript_path?: string | null;
  cwd?: string;
  turn_id?: string;
  agent_id?: string;
  agent_type?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
  tool_response?: unknown;
  last_assistant_message?: string | null;
};
