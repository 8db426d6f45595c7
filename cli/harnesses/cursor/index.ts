import type { Harness } from "@/cli/hook/harness";
import { decode, kindOf, originOf, sentToClaudeHook } from "./decode";
import { encode } from "./encode";
import { DEFAULT_WAIT_SECONDS, PROJECT_HOOKS } from "./protocol";

export const cursor: Harness = {
  label: "Cursor",
  settingsFile: PROJECT_HOOKS,
  workspaceVariable: "CURSOR_PROJECT_DIR",
  defaultWaitSeconds: DEFAULT_WAIT_SECONDS,
  sentToClaudeHook,
  kindOf,
  originOf,
  decode,
  encode,
  loadTranscripts: () => import("./transcript"),
  loadInstaller: async () => (await import("./installer")).installer,
};
