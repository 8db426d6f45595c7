import { homedir } from "node:os";
import { join } from "node:path";
import { patienceFor } from "@/cli/hook/deadline";
import type { Installer } from "@/cli/hook/harness";
import { DEFAULT_WAIT_SECONDS, LOCAL_SETTINGS } from "./protocol";
import { installedHook, missingEvents, readSettings, withOurHooks, withoutOurHooks, writeSettings } from "./settings";

const localSettings = (folder: string) => readSettings(join(folder, LOCAL_SETTINGS));

function inspect(folder: string): ReturnType<Installer["inspect"]> {
  // Claude Code merges the hooks of these three files.
  const files = [
    join(folder, LOCAL_SETTINGS),
    join(folder, ".claude/settings.json"),
    join(homedir(), ".claude/settings.json"),
  ];
  const levels = files.map((file) => readSettings(file));
  const switched = levels.findIndex((settings) => settings.disableAllHooks !== undefined);
  if (levels[switched]?.disableAllHooks) throw new Error(`${files[switched]} sets disableAllHooks, so no hook runs.`);
  const hook = levels.map(installedHook).find(Boolean);
  if (!hook) throw new Error("No hook is installed for this folder. Run `holdpoint connect claude-code` in it.");
  if (hook.matcher && hook.matcher !== "*")
    throw new Error(`The hook runs only for ${hook.matcher}. Remove its matcher.`);
  const waits = Number(/--timeout (\d+)/.exec(hook.command)?.[1] ?? DEFAULT_WAIT_SECONDS);
  if (Number(hook.timeout ?? 600) <= patienceFor("call", waits))
    throw new Error("Claude Code would stop waiting before the hook does, and run the call. Connect again.");
  return { command: hook.command, missing: missingEvents(levels, hook.command.includes("--unattended")) };
}

export const installer: Installer = {
  isInstalled: (folder) => installedHook(localSettings(folder)) !== undefined,
  install: (folder, command, options) => writeSettings(folder, withOurHooks(localSettings(folder), command, options)),
  uninstall: (folder) => writeSettings(folder, withoutOurHooks(localSettings(folder))),
  inspect,
  eventBefore: ({ tool, args, callId }, { sessionId, cwd }) => ({
    hook_event_name: "PreToolUse",
    session_id: sessionId,
    cwd,
    tool_name: tool,
    tool_input: args,
    tool_use_id: callId,
  }),
  isDenial: (stdout) => stdout.includes('"permissionDecision":"deny"'),
};
