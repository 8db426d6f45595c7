import { homedir } from "node:os";
import { join } from "node:path";
import { jsonInstaller } from "../json-installer";
import { PRE_TOOL_USE } from "../pre-tool-use";
import { EVENTS } from "./protocol";

const MANAGED_FOLDER = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export const installer = jsonInstaller({
  name: "claude-code",
  events: EVENTS,
  itemFor({ kind, command, seconds }) {
    const hook = { type: "command", command, timeout: seconds };
    // Exit code 2 blocks the call even if Node or Holdpoint has gone from where it was.
    const holding = { command: `${command} || exit 2`, onFailure: "block", statusMessage: "Asking Holdpoint" };
    return { hooks: [kind === "call" ? { ...hook, ...holding } : hook] };
  },
  needsPlainJson: true,
  secondsOf: ({ timeout }) => Number(timeout ?? 600),
  userFile: () => join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
  otherFiles: (folder) => [join(folder, ".claude/settings.json"), join(MANAGED_FOLDER, "managed-settings.json")],
  check(files, hook) {
    // Only the managed settings can switch off a hook that they install.
    const binding = hook.file.startsWith(MANAGED_FOLDER) ? files.filter(({ path }) => path === hook.file) : files;
    const switched = binding.find(({ values }) => values.disableAllHooks !== undefined);
    if (switched?.values.disableAllHooks) throw new Error(`${switched.path} sets disableAllHooks, so no hook runs.`);
  },
  ...PRE_TOOL_USE,
});
