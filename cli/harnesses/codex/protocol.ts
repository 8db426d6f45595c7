import type { EventKind } from "@/cli/hook/events";

/** Every event of Codex's that the hook answers, and what is lost if the settings lack it. */
export const EVENTS: Record<string, { kind: EventKind; loss: string }> = {
  SessionStart: { kind: "sessionStart", loss: "a resumed session keeps its old grants" },
  UserPromptSubmit: { kind: "prompt", loss: "prompts do not become steps" },
  PreToolUse: { kind: "call", loss: "no call is held" },
  PostToolUse: { kind: "result", loss: "results are not recorded" },
  PreCompact: { kind: "compaction", loss: "no snapshot is saved before compaction" },
  Stop: { kind: "turnEnd", loss: "a turn's work is not reviewed" },
  SessionEnd: { kind: "sessionEnd", loss: "runs never end" },
  PermissionRequest: { kind: "permission", loss: "Codex's own prompts do not reach the queue" },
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
