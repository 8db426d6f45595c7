import type { Harness } from "@/cli/hook/harness";
import { sentToClaudeHook } from "./claude-form";
import { decode, kindOf, originOf } from "./decode";
import { encode } from "./encode";
import { DEFAULT_WAIT_SECONDS, PROJECT_HOOKS } from "./protocol";

/** Copilot writes its transcript about a tenth of a second late, so a hook that is younger could miss the last words. */
const WRITTEN_AFTER_MS = 400;

export const copilot: Harness = {
  label: "Copilot CLI",
  settingsFile: PROJECT_HOOKS,
  workspaceVariable: "COPILOT_PROJECT_DIR",
  defaultWaitSeconds: DEFAULT_WAIT_SECONDS,
  sentToClaudeHook,
  kindOf,
  originOf,
  decode,
  encode,
  async loadTranscripts() {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, WRITTEN_AFTER_MS - process.uptime() * 1_000)));
    return import("./transcript");
  },
  loadInstaller: async () => (await import("./installer")).installer,
};
