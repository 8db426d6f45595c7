// The files that install a hook or the MCP proxy, or that switch hooks off, in a project, at home and for the machine.

import { anyOf } from "./sensitive";

const OWN_FOLDER = String.raw`/\.(claude|codex|gemini|cursor|copilot)`;
const inOwnFolder = ({ source }: RegExp) => new RegExp(`${OWN_FOLDER}/(${source})$`);

const MACHINE_FOLDER =
  /^(\/private)?\/etc\/(claude-code|codex|gemini-cli|github-copilot|cursor)(\/|$)|^\/(Library\/Application Support|[a-z]:\/Program(Data| Files))\/(ClaudeCode|OpenAI\/Codex|Gemini-?Cli|GitHub\/Copilot|Cursor)(\/|$)/;

const SETTINGS = anyOf(
  inOwnFolder(/settings[^/]*\.json|hooks\.json|[^/]*config\.(toml|json)|requirements\.toml|mcp\.json/),
  // Gemini CLI runs no hooks in a folder that it does not trust, and `.env` can point either harness at other settings.
  inOwnFolder(/trusted[^/]*\.json|\.env/),
  inOwnFolder(/(extensions|plugins|installed-plugins)\/.*\/(hooks|gemini-extension)\.json/),
  inOwnFolder(/[^/]*[*?][^/]*/),
  // What `find` reaches is written with `**`.
  /\/\.(claude|codex|gemini|cursor|copilot|github\/hooks)\/\*\*\/[^/]*(\.json|\.toml|\*)$|\/\*\*\/hooks\.json$/,
  /\/\.(github|copilot)\/hooks\/[^/]*(\.json|[*?][^/]*)$/,
  /\/\.github\/copilot\/(settings[^/]*\.json|[^/]*[*?][^/]*)$/,
  /\/(\.mcp|\.claude|(\.vscode|\.github|Code[^/]*\/User)\/mcp|claude_desktop_config|managed-(settings|mcp))\.json$/,
  MACHINE_FOLDER,
  /\/knowledge\/checkpoints\/[^/]*(_response\.ya?ml|\*)$/,
  /\/node_modules\/(\.bin\/)?holdpoint(-sdk)?(\/|$)/,
);

/** Files that decide whether an agent is asked at all, or that answer for a person. Reading them is harmless. */
export const controlsSupervision = (path: string) => SETTINGS.test(path);

const HARNESS_FOLDER = anyOf(new RegExp(`${OWN_FOLDER}$`), /\/\.(github\/(hooks|copilot)|copilot\/hooks)$/);

/** Whoever replaces such a folder replaces the settings in it. */
export const isHarnessFolder = (folder: string) => HARNESS_FOLDER.test(folder);

/** Also the folders that hold much else, and that matter only when they are deleted, moved or copied into. */
export const holdsHookSettings = (folder: string) => isHarnessFolder(folder) || /\/\.(github|vscode)$/i.test(folder);

const HOOK_PROGRAM = anyOf(inOwnFolder(/hooks\/.+/), /\/\.github\/hooks\/./);

/** Programs that the harness runs by itself, and about which nobody is asked. */
export const isHarnessHook = (path: string) => HOOK_PROGRAM.test(path);
