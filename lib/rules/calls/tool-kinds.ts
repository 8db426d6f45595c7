// What each harness calls its tools. Rules, evidence and screens ask for a tool's kind, and know no names themselves.
// The tools with which an agent keeps its own notes are in bookkeeping.ts, with their arguments.

import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { hasOnlyFileFields } from "./file-shapes";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";

const NAMES = {
  shell: `bash sh zsh shell local_shell run_shell_command shell_command exec_command execute_command run_command
    execute_bash run_terminal_cmd run_in_terminal terminal container.exec powershell pwsh`,
  /** Types into a program that an earlier call started. */
  typing: "write_stdin write_bash write_powershell",
  write: "write write_file create create_file write_to_file append_file fs_write",
  edit: `edit edit_file multi_edit notebook_edit replace replace_in_file search_replace str_replace apply_diff
    insert_content`,
  /** Its `command` says whether it views, creates or edits. */
  editor: "str_replace_editor str_replace_based_edit_tool text_editor",
  patch: "apply_patch patch",
  delete: "delete delete_file remove_file rm",
  read: "read read_file read_many_files view view_file view_image cat head tail notebook_read",
  grep: "grep rg grep_search search_file_content",
  list: "glob ls list_dir list_directory tree find find_files file_search",
  fetch: "web_fetch",
  webSearch: "web_search google_web_search",
  lookup: "search codebase_search semantic_search lsp pwd",
  subAgent: "task agent spawn_agent invoke_agent run_subagent",
  todos: "todo_write write_todos update_todo update_plan",
};

export type ToolKind = keyof typeof NAMES;

const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) =>
    [...wordSet(names)].map((name) => [toolKey(name), kind as ToolKind]),
  ),
);

/**
 * A business agent may well have a tool with one of these names. So a call is a file tool's only if it has one of the
 * listed arguments, and none that file tools lack.
 */
const EVERYDAY_NAMES = new Map(
  Object.entries({
    create: "file_text",
    write: "content contents",
    edit: "old_str new_str old_string oldString oldText edits",
    replace: "old_string old_str",
    patch: "diff patch patchText command",
    delete: "file_path target_file",
    view: "path file_path",
  }).map(([name, fields]) => [name, [...wordSet(fields)]]),
);

/** Claude Code's and Cursor's keep their kind when a new version adds an argument. */
const CERTAIN_NAMES = wordSet("Write Edit");

/** For a rule or a report, which names a tool without its arguments. */
export function kindOfName(tool: string): ToolKind | undefined {
  // Claude Code's `Monitor` runs a command and watches its output. In any other spelling the name is too common.
  return tool === "Monitor" ? "shell" : KINDS.get(toolKey(tool));
}

export function kindOfCall(tool: string, given: unknown): ToolKind | undefined {
  const telling = CERTAIN_NAMES.has(tool) ? undefined : EVERYDAY_NAMES.get(toolKey(tool));
  const kind = kindOfName(tool);
  const args: JsonObject = isJsonObject(given) ? given : {};
  if (!telling) return kind === "editor" && args.command === "view" ? "read" : kind;
  return telling.some((field) => field in args) && hasOnlyFileFields(args) ? kind : undefined;
}

const isAmong = (kinds: ToolKind[]) => (kind: ToolKind | undefined) => kind !== undefined && kinds.includes(kind);

/** Those that hold an agent's whole to-do list, as calls are stored. */
export const TODO_TOOLS = ["TodoWrite", "write_todos", "update_plan"];

export const changesFiles = isAmong(["write", "edit", "editor", "patch", "delete"]);

export const onlyReads = isAmong(["read", "grep", "list", "fetch", "webSearch", "lookup"]);
