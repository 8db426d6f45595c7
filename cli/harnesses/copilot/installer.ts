import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { git } from "@/cli/git";
import { jsonInstaller, orBlock } from "../json-installer";
import { SettingsFile } from "../settings-file";
import { copilotHome, EVENTS, PROJECT_HOOKS } from "./protocol";

const POLICY_FOLDER =
  process.platform === "win32" ? "C:\\ProgramData\\GitHub\\Copilot\\policy.d" : "/etc/github-copilot/policy.d";

const policyFiles = () =>
  (existsSync(POLICY_FOLDER) ? readdirSync(POLICY_FOLDER) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(POLICY_FOLDER, name));

const settingsFiles = (folder: string) =>
  ["settings.local.json", "settings.json"].map((name) => join(folder, ".github/copilot", name));

function isTrusted(folder: string): boolean {
  const { trustedFolders } = new SettingsFile(join(copilotHome(), "config.json")).values;
  return Array.isArray(trustedFolders) && trustedFolders.some((each) => `${folder}${sep}`.startsWith(join(each, sep)));
}

function cautions(folder: string): string[] {
  if (!existsSync(join(folder, PROJECT_HOOKS))) return [];
  const [here, root] = [realpathSync(folder), git("-C", folder, "rev-parse", "--show-toplevel")];
  if (root && realpathSync(root) !== here)
    throw new Error(`Copilot CLI reads hooks only at the top of a repository. Undo this, and connect in ${root}.`);
  // A folder can also be trusted for one session, which leaves no record. So this is only a warning.
  if (isTrusted(here)) return [];
  return [
    "Copilot CLI skips these hooks without a word until you trust this folder. Start `copilot` here and have it remember the folder, or connect with --global.",
  ];
}

export const installer = jsonInstaller({
  name: "copilot",
  events: EVENTS,
  header: { version: 1 },
  commandField: "bash",
  needsPlainJson: true,
  itemFor: ({ kind, command, seconds }) => ({
    type: "command",
    bash: kind === "call" ? orBlock(command) : command,
    // On Windows, Copilot would skip a hook that has only `bash`.
    powershell: `& ${command}`,
    timeoutSec: seconds,
  }),
  secondsOf: ({ timeoutSec, timeout }) => Number(timeoutSec ?? timeout ?? 30),
  userFile: () => join(copilotHome(), "hooks", "holdpoint.json"),
  otherFiles: (folder) => [...settingsFiles(folder), ...policyFiles(), join(copilotHome(), "settings.json")],
  check(files, hook) {
    // A hook file can switch off only itself, and nothing switches off an admin's.
    const binding = files.filter(({ path }) => path === hook.file || /settings(\.local)?\.json$/.test(path));
    const switched = binding.find(({ values }) => values.disableAllHooks);
    if (switched && !hook.file.startsWith(POLICY_FOLDER))
      throw new Error(`${switched.path} sets disableAllHooks, so the hook does not run.`);
  },
  cautions,
  eventBefore: ({ tool, args }, { sessionId, cwd }) => ({ sessionId, cwd, toolName: tool, toolArgs: args }),
  isDenial: (stdout) => stdout.includes('"permissionDecision":"deny"'),
});
