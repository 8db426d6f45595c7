// Where Gemini CLI keeps its settings, and which of them keep a hook from running.
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isJsonObject } from "@/lib/text/json";
import { SettingsFile } from "../settings-file";

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";

const userFolder = () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

export const userFile = () => join(userFolder(), "settings.json");
export const systemFile = () => process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json");
export const defaultsFile = () =>
  process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemFile()), "system-defaults.json");

const GROUP_OR_OTHERS_WRITE = 0o022;

function onlyRootCanChange(path: string): boolean {
  const { uid, mode } = statSync(path);
  return uid === 0 && !(mode & GROUP_OR_OTHERS_WRITE) && (dirname(path) === path || onlyRootCanChange(dirname(path)));
}

/** Gemini CLI skips a managed file that anyone but root could change or replace. */
export const isSkipped = (path: string): boolean =>
  [systemFile(), defaultsFile()].includes(path) &&
  existsSync(path) &&
  ![resolve(path), realpathSync(path)].every(onlyRootCanChange);

export const settingIn = (file: SettingsFile, name: string): unknown =>
  name.split(".").reduce<unknown>((holder, key) => (isJsonObject(holder) ? holder[key] : undefined), file.values);

/** The file whose `false` counts for this setting. The system's file outranks all others, and its defaults none. */
export function fileThatSwitchesOff(name: string, files: SettingsFile[]): SettingsFile | undefined {
  const rank = ({ path }: SettingsFile) => (path === systemFile() ? 0 : path === defaultsFile() ? 2 : 1);
  const deciding = files
    .toSorted((a, b) => rank(a) - rank(b))
    .find((file) => !isSkipped(file.path) && settingIn(file, name) !== undefined);
  return deciding && !settingIn(deciding, name) ? deciding : undefined;
}

const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);

function isWithin(folder: string, parent: string): boolean {
  const way = relative(real(parent), real(folder));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** As Gemini CLI decides it. A folder that it has yet to ask about is not trusted. */
export function isTrusted(folder: string): boolean {
  const { GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_RESTRICTED_MODE === "true" || GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true") return true;
  // A project cannot vouch for itself, so its own settings are not read.
  const outside = [systemFile(), userFile(), defaultsFile()].map((path) => new SettingsFile(path));
  if (fileThatSwitchesOff("security.folderTrust.enabled", outside)) return true;
  const { values } = new SettingsFile(GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(), "trustedFolders.json"));
  const [closest] = Object.entries(values)
    .filter(([path, level]) => isWithin(folder, level === "TRUST_PARENT" ? dirname(path) : path))
    .sort(([a], [b]) => b.length - a.length);
  return closest !== undefined && closest[1] !== "DO_NOT_TRUST";
}
