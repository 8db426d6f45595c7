// Installs the hook in a harness whose settings hold `hooks`, with a list for each event. An item of such a list is a hook,
// or a group with a matcher and `hooks` of its own.

import { join } from "node:path";
import { GRACE_SECONDS, patienceFor } from "@/cli/hook/deadline";
import type { EventKind } from "@/cli/hook/events";
import type { HookOptions, Installer } from "@/cli/hook/harness";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { HARNESSES, type HarnessName } from ".";
import { type AnsweredEvent, lossWithout } from "./answered-event";
import { SettingsFile } from "./settings-file";

export type InstalledHook = { file: string; event: string; command: string; fields: JsonObject; matcher: unknown };

export type HookLayout = {
  name: HarnessName;
  /** Every event that the hook answers, and what is lost if the settings lack it. */
  events: Record<string, AnsweredEvent>;
  /** The item for an event's list. The harness must wait `seconds` for the command. */
  itemFor(hook: { event: string; kind: EventKind; command: string; seconds: number }): JsonObject;
  /** Fields that the harness demands beside `hooks`, such as a version. */
  header?: JsonObject;
  /** The field of a hook that holds its command. Default: `command`. */
  commandField?: string;
  /** Set if the harness drops a whole settings file that has a comment in it. */
  needsPlainJson?: boolean;
  /** How many seconds the harness waits for a hook with these fields. */
  secondsOf(fields: JsonObject): number;
  /** The settings file that applies in all of a user's folders. */
  userFile(): string;
  /** Any further files whose hooks the harness runs in this folder, such as the managed settings. */
  otherFiles?(folder: string): string[];
  /** Throws if these settings keep the hook from holding calls. The project's file comes first, and the user's last. */
  check?(files: SettingsFile[], hook: InstalledHook): void;
} & Pick<Installer, "eventBefore" | "isDenial" | "cautions">;

/** A harness may block a call only if the exit code is 2 and there is a reason, also when Node or Holdpoint has gone. */
export const orBlock = (command: string): string =>
  `${command} || { echo 'The Holdpoint hook failed, so the call was not run.' >&2; exit 2; }`;

function listsIn(file: SettingsFile, { events }: HookLayout): [event: string, items: unknown[]][] {
  const { hooks = {} } = file.values;
  if (!isJsonObject(hooks) || Object.keys(events).some((event) => !Array.isArray(hooks[event] ?? [])))
    throw file.unreadable('"hooks" must hold a list for each event.');
  return Object.entries(hooks).flatMap(([event, items]) => (Array.isArray(items) ? [[event, items]] : []));
}

export const hookPattern = (name: HarnessName): RegExp => new RegExp(`holdpoint(\\.cjs)?['"]? hook ${name}\\b`);

/** Holdpoint's hooks in a file. `path` leads to the largest part of the file that holds nothing but that hook. */
function ourHooks(file: SettingsFile, layout: HookLayout): (InstalledHook & { path: (string | number)[] })[] {
  const ours = hookPattern(layout.name);
  return listsIn(file, layout).flatMap(([event, items]) =>
    items.flatMap((item, index) => {
      if (!isJsonObject(item)) return [];
      const group: unknown[] = Array.isArray(item.hooks) ? item.hooks : [item];
      const itemPath = items.length > 1 ? ["hooks", event, index] : ["hooks", event];
      return group.flatMap((fields, place) => {
        if (!isJsonObject(fields)) return [];
        const command = String(fields[layout.commandField ?? "command"]);
        const path = group.length > 1 ? ["hooks", event, index, "hooks", place] : itemPath;
        return ours.test(command) ? [{ file: file.path, event, command, fields, matcher: item.matcher, path }] : [];
      });
    }),
  );
}

function removeOurHooks(file: SettingsFile, layout: HookLayout): void {
  for (let [hook] = ourHooks(file, layout); hook; [hook] = ourHooks(file, layout)) file.remove(hook.path);
}

const eventsFor = ({ events }: HookLayout, unattended: boolean | undefined) =>
  Object.entries(events).filter(([, { kind }]) => unattended || kind !== "permission");

function itemsFor(layout: HookLayout, command: string, options: HookOptions): [event: string, item: JsonObject][] {
  return eventsFor(layout, options.unattended).map(([event, { kind }]) => {
    const seconds = patienceFor(kind, options.timeout) + GRACE_SECONDS;
    return [event, layout.itemFor({ event, kind, command, seconds })];
  });
}

function install(layout: HookLayout, file: SettingsFile, items: [event: string, item: JsonObject][]): void {
  removeOurHooks(file, layout);
  for (const [name, value] of Object.entries({ ...layout.header, hooks: {} }))
    if (!(name in file.values)) file.append([], value, name);
  for (const [event, item] of items) {
    if (listsIn(file, layout).some(([name]) => name === event)) file.append(["hooks", event], item);
    else file.append(["hooks"], [item], event);
  }
  file.save();
}

function uninstall(layout: HookLayout, file: SettingsFile): void {
  removeOurHooks(file, layout);
  const { hooks, ...rest } = file.values;
  if (isJsonObject(hooks) && Object.keys(hooks).length === 0) {
    file.remove(["hooks"]);
    const names = Object.keys(rest);
    if (names.every((name) => name in (layout.header ?? {}))) for (const name of names) file.remove([name]);
  }
  file.save();
}

function filesFor(layout: HookLayout, folder: string): string[] {
  const projectFile = join(folder, HARNESSES[layout.name].settingsFile);
  return [...new Set([projectFile, ...(layout.otherFiles?.(folder) ?? []), layout.userFile()])];
}

function inspect(layout: HookLayout, folder: string): ReturnType<Installer["inspect"]> {
  const { label, defaultWaitSeconds } = HARNESSES[layout.name];
  const files = filesFor(layout, folder).map((path) => new SettingsFile(path));
  const hooks = files.flatMap((file) => ourHooks(file, layout));
  const holding = hooks.filter(({ event }) => layout.events[event]?.kind === "call");
  const [hook] = holding;
  if (!hook) throw new Error(`No hook is installed for this folder. Run \`holdpoint connect ${layout.name}\` in it.`);
  if (layout.needsPlainJson && files.some((file) => file.path === hook.file && !file.isPlainJson))
    throw new Error(`${label} ignores ${hook.file} while it has a comment or a trailing comma. Remove those.`);
  layout.check?.(files, hook);
  if (hook.matcher && hook.matcher !== "*" && hook.matcher !== ".*")
    throw new Error(`The hook runs only for ${hook.matcher}. Remove its matcher.`);
  const waits = Number([...hook.command.matchAll(/--timeout[=\s]+['"]?(\d+)/g)].at(-1)?.[1] ?? defaultWaitSeconds);
  if (!(layout.secondsOf(hook.fields) > patienceFor("call", waits)))
    throw new Error(`${label} would stop waiting before the hook does, and might run the call. Connect again.`);
  const missing = eventsFor(layout, hook.command.includes("--unattended"))
    .filter(([name]) => !hooks.some(({ event }) => event === name))
    .map(([name, event]): [string, string] => [name, lossWithout(event)]);
  return { command: hook.command, files: [...new Set(holding.map(({ file }) => file))], missing };
}

export const jsonInstaller = (layout: HookLayout): Installer => ({
  userFile: layout.userFile,
  filesFor: (folder) => filesFor(layout, folder),
  isInstalled: (path) => ourHooks(new SettingsFile(path), layout).length > 0,
  install: (path, command, options) => install(layout, new SettingsFile(path), itemsFor(layout, command, options)),
  uninstall: (path) => uninstall(layout, new SettingsFile(path)),
  managedSettings(command, options) {
    const hooks = Object.fromEntries(itemsFor(layout, command, options).map(([event, item]) => [event, [item]]));
    return JSON.stringify({ ...layout.header, hooks }, null, 2);
  },
  inspect: (folder) => inspect(layout, folder),
  eventBefore: layout.eventBefore,
  isDenial: layout.isDenial,
  cautions: layout.cautions,
});
