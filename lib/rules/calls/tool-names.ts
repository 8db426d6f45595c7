import { isNoteKeepingName } from "./bookkeeping";
import { looksUp } from "./lookup-tools";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";

export { toolKey };

export const toolKeys = (names: string) => new Set([...wordSet(names)].map(toolKey));

const SHELL_TOOLS =
  toolKeys(`bash sh zsh shell local_shell run_shell_command shell_command exec_command execute_command run_command
  execute_bash run_terminal_cmd run_in_terminal terminal container.exec powershell pwsh`);

const READING_TOOLS = toolKeys(`read read_file read_many_files view view_file view_image cat head tail tree ls list_dir
  list_directory glob grep find search find_files file_search grep_search codebase_search search_file_content
  notebook_read web_search web_fetch google_web_search lsp pwd rg semantic_search`);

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

/** Claude Code's `Monitor` runs a command and watches its output. In any other spelling the name is too common. */
export const isShellTool = (name: string) => name === "Monitor" || SHELL_TOOLS.has(toolKey(name));

export const isPowerShellTool = (name: string) => /powershell|pwsh/i.test(name);

export const isReadingTool = (name: string) => READING_TOOLS.has(toolKey(name));

export const isReadOnlyTool = (name: string) =>
  isReadingTool(name) || isNoteKeepingName(name) || namePlainlyReads(name);
