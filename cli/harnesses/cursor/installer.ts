import { homedir } from "node:os";
import { join } from "node:path";
import { jsonInstaller } from "../json-installer";
import { SettingsFile } from "../settings-file";
import { ASSUMED_TIMEOUT_SECONDS, EVENTS, PROJECT_HOOKS } from "./protocol";

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/Cursor",
  win32: "C:\\ProgramData\\Cursor",
};

const userFile = () => join(homedir(), PROJECT_HOOKS);

const NOT_TRIED =
  "This hook was tested with Cursor's events, and the real program was not tried. Before you rely on it, ask Cursor for something that is held, and refuse it.";

export const installer = jsonInstaller({
  name: "cursor",
  events: EVENTS,
  header: { version: 1 },
  // Only a call fails closed, so that a missing hook does not also keep the person from typing.
  itemFor: ({ kind, command, seconds }) => ({
    command,
    timeout: seconds,
    ...(kind === "call" && { failClosed: true }),
  }),
  secondsOf: ({ timeout }) => Number(timeout ?? ASSUMED_TIMEOUT_SECONDS),
  userFile,
  otherFiles: () => [join(MANAGED_FOLDERS[process.platform] ?? "/etc/cursor", "hooks.json")],
  check(_files, hook) {
    if (hook.fields.failClosed !== true)
      throw new Error(`The hook in ${hook.file} lacks failClosed, so Cursor runs a call if it fails. Connect again.`);
  },
  cautions: (folder) => [
    NOT_TRIED,
    ...[...new Set([join(folder, PROJECT_HOOKS), userFile()])]
      .filter((path) => !new SettingsFile(path).isPlainJson)
      .map((path) => `${path} has a comment or a stray comma, and Cursor may skip a file that is not plain JSON.`),
  ],
  eventBefore: ({ tool, args, callId }, { sessionId, cwd }) => ({
    hook_event_name: "preToolUse",
    conversation_id: sessionId,
    workspace_roots: [cwd],
    tool_name: tool,
    tool_input: args,
    tool_use_id: callId,
  }),
  isDenial: (stdout) => stdout.includes('"permission":"deny"'),
});
