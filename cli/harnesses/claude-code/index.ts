import type { Harness } from "@/cli/hook/harness";
import { decode, kindOf, originOf } from "./decode";
import { encode } from "./encode";
import { DEFAULT_WAIT_SECONDS, LOCAL_SETTINGS } from "./protocol";

export const claudeCode: Harness = {
  label: "Claude Code",
  settingsFile: LOCAL_SETTINGS,
  workspaceVariable: "CLAUDE_PROJECT_DIR",
  defaultWaitSeconds: DEFAULT_WAIT_SECONDS,
  kindOf,
  originOf,
  decode,
  encode,
  loadTranscripts: () => import("./transcript"),
  loadInstaller: async () => (await import("./installer")).installer,
};
