import type { AnsweredEvent } from "@/cli/harnesses/answered-event";

/** The one of Claude Code's settings files that stays on this machine, as the paths in the hook's command must. */
export const LOCAL_SETTINGS = ".claude/settings.local.json";

/** Together with the hook's grace period, this is under the 600 s that Claude Code gives a hook by default. */
export const DEFAULT_WAIT_SECONDS = 540;

/** Every event of Claude Code's that the hook answers. */
export const EVENTS: Record<string, AnsweredEvent> = {
  SessionStart: { kind: "sessionStart" },
  UserPromptSubmit: { kind: "prompt" },
  PreToolUse: { kind: "call" },
  PostToolUse: { kind: "result" },
  PostToolUseFailure: { kind: "result", loss: "failures are not counted" },
  PreCompact: { kind: "compaction" },
  Stop: { kind: "turnEnd" },
  StopFailure: { kind: "turnFailure" },
  SessionEnd: { kind: "sessionEnd" },
  PermissionRequest: { kind: "permission" },
};

export const TOOLS = { shell: "Bash", plan: "ExitPlanMode", questions: "AskUserQuestion" };

/** What Claude Code writes to a hook's stdin. Each event has only some of these. */
export type Input = {
  hook_event_name?: string;
  session_id?: string;
  transcript_path?: string;
  cwd?: string;
  prompt_id?: string;
  agent_id?: string;
  agent_type?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
  tool_response?: unknown;
  error?: string;
  error_details?: string;
  is_interrupt?: boolean;
  last_assistant_message?: string;
};
