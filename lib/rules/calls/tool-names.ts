import { wordSet } from "./part";

/** "WebSearch", "web_search" and "web-search" are one tool. */
export function toolKey(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, "");
}

export const toolKeys = (names: string) => new Set([...wordSet(names)].map(toolKey));

const SHELL_TOOLS =
  toolKeys(`bash sh zsh shell local_shell run_shell_command shell_command exec_command execute_command run_command
  execute_bash run_terminal_cmd run_in_terminal terminal container.exec`);

const READING_TOOLS = toolKeys(`read read_file read_many_files view view_file view_image cat head tail tree ls list_dir
  list_directory glob grep find search find_files file_search grep_search codebase_search search_file_content
  notebook_read web_search web_fetch google_web_search lsp pwd`);

/** Tools with which coding agents keep their own notes and lists. They change nothing outside the agent. */
const BOOKKEEPING_TOOLS =
  toolKeys(`todo_write todo_read write_todos update_plan task_create task_update task_get task_list
  task_output bash_output agent_output enter_plan_mode exit_plan_mode ask_user_question tool_search think task agent skill
  slash_command structured_output list_mcp_resources_tool read_mcp_resource_tool`);

const READING_VERBS = wordSet("get list search read find describe lookup show view");
const SECOND_DEED = wordSet("and or then replace delete remove update write destroy");

/** `get_user` and `mcp__github__list_issues` plainly read; `get_and_delete` and `search_replace` do not. */
export function namePlainlyReads(name: string): boolean {
  const words = (name.split(/__|[.:/]/).at(-1) ?? "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[\s_-]+/);
  return READING_VERBS.has(words[0] ?? "") && !words.some((word) => SECOND_DEED.has(word));
}

export const isShellTool = (name: string) => SHELL_TOOLS.has(toolKey(name));

export const isKnownReader = (name: string) => READING_TOOLS.has(toolKey(name)) || BOOKKEEPING_TOOLS.has(toolKey(name));

export const isReadOnlyTool = (name: string) => isKnownReader(name) || namePlainlyReads(name);
