import type { Harness } from "@/cli/hook/harness";
import { decode, kindOf, originOf } from "./decode";
import { encode } from "./encode";

export const codex: Harness = {
  label: "Codex",
  settingsFile: ".codex/hooks.json",
  // With the grace, under the 600 s that Codex gives a hook whose settings name no timeout.
  defaultWaitSeconds: 540,
  kindOf,
  originOf,
  decode,
  encode,
  loadTranscripts: () => import("./transcript"),
  loadInstaller: async () => (await import("./installer")).installer,
};
