import { realpathSync } from "node:fs";
import type { Installer } from "@/cli/hook/harness";
import { jsonInstaller, orBlock } from "../json-installer";
import { EVENTS } from "./protocol";
import { defaultsFile, fileThatSwitchesOff, isSkipped, isTrusted, settingIn, systemFile, userFile } from "./settings";

const ONLY_HERE =
  "Gemini CLI reads a project's hooks only when it starts in that very folder, and not if only --skip-trust makes it trust the folder. `holdpoint connect gemini --global` covers both.";

const nested = jsonInstaller({
  name: "gemini",
  events: EVENTS,
  itemFor({ kind, command, seconds }) {
    if (process.platform === "win32")
      throw new Error(
        "On Windows, Gemini CLI runs hooks in PowerShell, where this one cannot start. Connect it in WSL.",
      );
    const guarded = kind === "call" ? orBlock(command) : command;
    return { hooks: [{ name: "holdpoint", type: "command", command: guarded, timeout: seconds * 1_000 }] };
  },
  secondsOf: ({ timeout }) => Number(timeout ?? 60_000) / 1_000,
  userFile,
  otherFiles: () => [systemFile(), defaultsFile()],
  check(files, { fields, command }) {
    const switched = fileThatSwitchesOff("hooksConfig.enabled", files);
    if (switched) throw new Error(`${switched.path} sets hooksConfig.enabled to false, so no hook runs.`);
    const listing = files.find((file) =>
      [settingIn(file, "hooksConfig.disabled"), settingIn(file, "hooks.disabled")]
        .flat()
        .includes(fields.name || command),
    );
    if (listing)
      throw new Error(`${listing.path} lists the hook as disabled, so it does not run. Take it off that list.`);
  },
  eventBefore: ({ tool, args }, { sessionId, cwd }) => ({
    hook_event_name: "BeforeTool",
    session_id: sessionId,
    cwd,
    tool_name: tool,
    tool_input: args,
  }),
  isDenial: (stdout) => stdout.includes('"decision":"deny"'),
});

const isInstalledEverywhere = () =>
  [userFile(), systemFile(), defaultsFile()].some((path) => !isSkipped(path) && nested.isInstalled(path));

export const installer: Installer = {
  ...nested,
  inspect(folder) {
    const found = nested.inspect(folder);
    if (found.files.every(isSkipped))
      throw new Error(
        `Gemini CLI skips ${found.files[0]}. Root must own it and every folder above it, and nobody else may write to them.`,
      );
    if (realpathSync(folder) !== realpathSync(".") && !isInstalledEverywhere())
      throw new Error(`The hooks are those of ${folder}. ${ONLY_HERE}`);
    if (!isTrusted(folder))
      throw new Error(
        "Gemini CLI runs no hook in a folder that it does not trust. Start it here, and trust the folder with /permissions.",
      );
    return found;
  },
  cautions: () => (isInstalledEverywhere() ? [] : [ONLY_HERE]),
};
