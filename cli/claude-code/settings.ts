import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "@/cli/files";
import { messageOf } from "@/cli/output";
import { decodeText, parseJsonText } from "@/lib/formats/decode";
import { blocksOf } from "@/lib/formats/transcript-lines";
import { isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";
import { GRACE_SECONDS, WAITING_EVENTS } from "./hook";

/** The one of Claude Code's settings files that stays on this machine, as the paths in the hook's command must. */
export const LOCAL_SETTINGS = ".claude/settings.local.json";

export type Settings = JsonObject & { hooks?: Record<string, unknown[]> };

export function readSettings(file: string): Settings {
  if (!existsSync(file)) return {};
  try {
    const settings = parseJsonText(decodeText(readFileSync(file)).trim() || "{}");
    if (!isJsonObject(settings)) throw new Error("It is not a JSON object.");
    const { hooks = {} } = settings;
    if (!isJsonObject(hooks) || !Object.values(hooks).every(Array.isArray))
      throw new Error('"hooks" must hold a list for each event.');
    return settings;
  } catch (error) {
    throw new Error(`Cannot read ${file}, which was left as it is. ${messageOf(error)}`);
  }
}

/** With the indentation and line ends that the file had. */
export function writeSettings(folder: string, settings: Settings): void {
  const file = join(folder, LOCAL_SETTINGS);
  if (Object.keys(settings).length === 0) {
    rmSync(file, { force: true });
    return;
  }
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  ";
  const text = `${stringifyExact(settings, { pretty: true })}\n`.replace(/^(?: {2})+/gm, (spaces) =>
    indent.repeat(spaces.length / 2),
  );
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

const isOurs = (hook: unknown) =>
  isJsonObject(hook) && /holdpoint(\.cjs)?['"]? hook claude-code\b/.test(String(hook.command));

export function withoutOurHooks(settings: Settings): Settings {
  const events = Object.entries(settings.hooks ?? {}).flatMap(([event, groups]) => {
    const kept = groups.flatMap((group) => {
      if (!isJsonObject(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
      const hooks = group.hooks.filter((hook) => !isOurs(hook));
      return hooks.length > 0 ? [{ ...group, hooks }] : [];
    });
    return kept.length > 0 || groups.length === 0 ? [[event, kept] as const] : [];
  });
  const { hooks: _hooks, ...rest } = settings;
  return events.length > 0 ? { ...settings, hooks: Object.fromEntries(events) } : rest;
}

/** Every event that the hook needs, and what is lost without it. */
const EVENTS: Record<string, string> = {
  SessionStart: "a resumed session keeps its old grants",
  UserPromptSubmit: "prompts do not become steps",
  PreToolUse: "no call is held",
  PostToolUse: "results are not recorded",
  PostToolUseFailure: "failures are not counted",
  PreCompact: "no snapshot is saved before compaction",
  Stop: "a turn's work is not reviewed",
  StopFailure: "an API error is noticed only at the next prompt or the session's end",
  SessionEnd: "runs never end",
};

const eventsFor = (unattended: boolean | undefined) =>
  unattended ? { ...EVENTS, PermissionRequest: "Claude Code's own prompts do not reach the queue" } : EVENTS;

function hookFor(event: string, command: string, waitSeconds: number) {
  const timeout = GRACE_SECONDS * 2 + (WAITING_EVENTS.includes(event) ? waitSeconds : 0);
  if (event !== "PreToolUse") return { type: "command", command, timeout };
  // Exit code 2 blocks the call even if Node or Holdpoint has gone from where it was.
  return {
    type: "command",
    command: `${command} || exit 2`,
    timeout,
    onFailure: "block",
    statusMessage: "Asking Holdpoint",
  };
}

export function withOurHooks(
  settings: Settings,
  command: string,
  options: { timeout: number; unattended?: boolean },
): Settings {
  const hooks = { ...withoutOurHooks(settings).hooks };
  for (const event of Object.keys(eventsFor(options.unattended)))
    hooks[event] = [...(hooks[event] ?? []), { hooks: [hookFor(event, command, options.timeout)] }];
  return { ...settings, hooks };
}

/** The command that Claude Code would run before a tool call, and for which tools. */
export function installedGate(settings: Settings): { command: string; matcher: unknown; timeout: unknown } | undefined {
  for (const { hooks, matcher } of blocksOf(settings.hooks?.PreToolUse)) {
    const ours = blocksOf(hooks).find(isOurs);
    if (ours) return { command: String(ours.command), matcher, timeout: ours.timeout };
  }
  return undefined;
}

/** The events on which none of these settings runs the hook, each with what is lost. */
export function missingEvents(levels: Settings[], unattended: boolean): [event: string, loss: string][] {
  const isInstalled = (event: string) =>
    levels.some((settings) => blocksOf(settings.hooks?.[event]).some(({ hooks }) => blocksOf(hooks).some(isOurs)));
  return Object.entries(eventsFor(unattended)).filter(([event]) => !isInstalled(event));
}
