import { homedir } from "node:os";
import { join } from "node:path";
import type { EventKind } from "@/cli/hook/events";

export const PROJECT_HOOKS = ".github/hooks/holdpoint.json";

export const copilotHome = () => process.env.COPILOT_HOME || join(homedir(), ".copilot");

/** With the grace, under the 30 s after which Copilot runs a call whose hook names no timeout. */
export const DEFAULT_WAIT_SECONDS = 10;

/** Its `permissionRequest` is left out, since it also comes for calls that Copilot would not prompt for. */
export const EVENTS: Record<string, { kind: EventKind; loss: string }> = {
  sessionStart: { kind: "sessionStart", loss: "a resumed session keeps its old grants" },
  userPromptSubmitted: { kind: "prompt", loss: "prompts do not become steps" },
  preToolUse: { kind: "call", loss: "no call is held" },
  postToolUse: { kind: "result", loss: "results are not recorded" },
  postToolUseFailure: { kind: "result", loss: "failures are not counted" },
  preCompact: { kind: "compaction", loss: "no snapshot is saved before compaction" },
  agentStop: { kind: "turnEnd", loss: "a turn's work is not reviewed" },
  sessionEnd: { kind: "sessionEnd", loss: "runs never end" },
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
