import type { EventKind } from "@/cli/hook/events";

/** The one of Claude Code's settings files that stays on this machine, as the paths in the hook's command must. */
export const LOCAL_SETTINGS = ".claude/settings.local.json";

/** Together with the hook's grace period, this is under the 600 s that Claude Code gives a hook by default. */
export const DEFAULT_WAIT_SECONDS = 540;

/** Every event of Claude Code's that the hook answers, and what is lost if the settings lack it. */
export const EVENTS: Record<string, { kind: EventKind; loss: string }> = {
  SessionStart: { kind: "sessionStart", loss: "a resumed session keeps its old grants" },
  UserPromptSubmit: { kind: "prompt", loss: "prompts do not become steps" },
  PreToolUse: { kind: "call", loss: "no call is held" },
  PostToolUse: { kind: "result", loss: "results are not recorded" },
  PostToolUseFailure: { kind: "result", loss: "failures are not counted" },
  PreCompact: { kind: "compaction", loss: "no snapshot is saved before compaction" },
  Stop: { kind: "turnEnd", loss: "a turn's work is not reviewed" },
  StopFailure: { kind: "turnFailure", loss: "an API error is noticed only at the next prompt or the session's end" },
  SessionEnd: { kind: "sessionEnd", loss: "runs never end" },
  PermissionRequest: { kind: "permission", loss: "Claude Code's own prompts do not reach the queue" },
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
