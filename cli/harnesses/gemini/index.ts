import type { Harness } from "@/cli/hook/harness";
import { decode, kindOf, originOf } from "./decode";
import { encode } from "./encode";
import { DEFAULT_WAIT_SECONDS } from "./protocol";

export const gemini: Harness = {
  label: "Gemini CLI",
  settingsFile: ".gemini/settings.json",
  workspaceVariable: "GEMINI_PROJECT_DIR",
  defaultWaitSeconds: DEFAULT_WAIT_SECONDS,
  remarksWaitForResult: true,
  kindOf,
  originOf,
  decode,
  encode,
  loadTranscripts: () => import("./transcript"),
  loadInstaller: async () => (await import("./installer")).installer,
};
