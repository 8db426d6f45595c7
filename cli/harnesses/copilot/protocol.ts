import { homedir } from "node:os";
import { join } from "node:path";
import type { AnsweredEvent } from "@/cli/harnesses/answered-event";

export const PROJECT_HOOKS = ".github/hooks/holdpoint.json";

export const copilotHome = () => process.env.COPILOT_HOME || join(homedir(), ".copilot");

/** With the grace, under the 30 s after which Copilot runs a call whose hook names no timeout. */
export const DEFAULT_WAIT_SECONDS = 10;

/** Its `permissionRequest` is left out, since it also comes for calls that Copilot would not prompt for. */
export const EVENTS: Record<string, AnsweredEvent> = {
  sessionStart: { kind: "sessionStart" },
  userPromptSubmitted: { kind: "prompt" },
  preToolUse: { kind: "call" },
  postToolUse: { kind: "result" },
  postToolUseFailure: { kind: "result", loss: "failures are not counted" },
  preCompact: { kind: "compaction" },
  agentStop: { kind: "turnEnd" },
  sessionEnd: { kind: "sessionEnd" },
};

/** What Copilot writes to a hook's stdin. Each event has only some of these, and most do not name themselves. */
export type Input = {
  hookName?: string;
  sessionId?: string;
  cwd?: string;
  transcriptPath?: string;
  agentId?: string;
  agentType?: string;
  parentAgentId?: string;
  source?: string;
  prompt?: string;
  toolName?: string;
  toolArgs?: unknown;
  toolResult?: { resultType?: string; textResultForLlm?: string };
  error?: unknown;
  stopReason?: string;
  trigger?: string;
  reason?: string;
};
