import type { JsonObject } from "@/lib/text/json";
import { isNoteKeepingName } from "./bookkeeping";
import { looksUp } from "./lookup-tools";
import { wordSet } from "./part";
import { isWindows, type Site } from "./site";
import { toolKey } from "./tool-key";
import { kindOfName, onlyReads } from "./tool-kinds";
import { wordsOf } from "./verbs";

export { toolKey };

export const toolKeys = (names: string) => new Set([...wordSet(names)].map(toolKey));

const READING_VERBS = wordSet("get list search read find describe lookup show view");
const SECOND_DEED = wordSet("and or then replace delete remove update write destroy");

/** `get_user` and `mcp__github__list_issues` plainly read; `get_and_delete` and `search_replace` do not. */
export function namePlainlyReads(name: string): boolean {
  const words = (name.split(/__|[.:/]/).at(-1) ?? "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[\s_-]+/);
  return (READING_VERBS.has(words[0] ?? "") && !words.some((word) => SECOND_DEED.has(word))) || looksUp(name);
}

export const isShellTool = (name: string) => kindOfName(name) === "shell";

export const isPowerShellTool = (name: string) => /powershell|pwsh/i.test(name);

/** Codex may name its shell. On Windows, its default and Gemini CLI's is PowerShell. */
export function shellLanguage(tool: string, { shell }: JsonObject, site: Site): "bash" | "powershell" {
  const byDefault = isWindows(site) && /^(exec_command|(run_)?shell_command)$/.test(tool);
  const byArguments = typeof shell === "string" && tool === "exec_command" ? isPowerShellTool(shell) : byDefault;
  return isPowerShellTool(tool) || byArguments ? "powershell" : "bash";
}

export const isReadOnlyTool = (name: string) =>
  onlyReads(kindOfName(name)) || isNoteKeepingName(name) || namePlainlyReads(name);

const SHOWS_ENVIRONMENT =
  /(^|_)((get|list|read|show|view|describe|print|dump)_?([a-z]+_)?)env(iron(ment)?)?(_?var(iable)?s?)?$|(^|_)env(ironment)?_(get|list)$/;

/** `get-env` and `listEnvironmentVariables` do; `list_environments` and `set_env` do not. */
export const nameShowsEnvironment = (name: string) => SHOWS_ENVIRONMENT.test(wordsOf(name.slice(-200)).join("_"));
