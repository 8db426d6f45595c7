import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "@/cli/files";
import { GRACE_SECONDS, patienceFor } from "@/cli/hook/deadline";
import type { HookOptions } from "@/cli/hook/harness";
import { messageOf } from "@/cli/output";
import { decodeText, parseJsonText } from "@/lib/formats/decode";
import { blocksOf } from "@/lib/formats/transcript-lines";
import { isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";
import { EVENTS, LOCAL_SETTINGS } from "./protocol";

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

const eventsFor = (unattended: boolean | undefined) =>
  Object.entries(EVENTS).filter(([, { kind }]) => unattended || kind !== "permission");

function hookFor(event: string, command: string, timeout: number) {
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

export function withOurHooks(settings: Settings, command: string, options: HookOptions): Settings {
  const hooks = { ...withoutOurHooks(settings).hooks };
  for (const [event, { kind }] of eventsFor(options.unattended)) {
    const timeout = patienceFor(kind, options.timeout) + GRACE_SECONDS;
    hooks[event] = [...(hooks[event] ?? []), { hooks: [hookFor(event, command, timeout)] }];
  }
  return { ...settings, hooks };
}

/** The command that Claude Code would run before a tool call, and for which tools. */
export function installedHook(settings: Settings): { command: string; matcher: unknown; timeout: unknown } | undefined {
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
  return eventsFor(unattended).flatMap(([event, { loss }]) => (isInstalled(event) ? [] : [[event, loss]]));
}
