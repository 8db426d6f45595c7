// A hook that is registered under Claude Code's name for an event gets its fields in snake_case, and Claude Code's name
// for the tool. The tool's arguments stay Copilot's.
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import type { Input } from "./protocol";

const OWN_NAMES = new Map([
  ["Bash", process.platform === "win32" ? "powershell" : "bash"],
  ["Read", "view"],
  ["Write", "create"],
  ["Grep", "grep"],
  ["Glob", "glob"],
  ["WebFetch", "web_fetch"],
  ["WebSearch", "web_search"],
  ["AskUserQuestion", "ask_user"],
  ["TodoWrite", "update_todo"],
  ["Agent", "task"],
]);

function ownName(tool: string, args: unknown): string {
  if (tool !== "Edit") return OWN_NAMES.get(tool) ?? tool;
  // Three tools go by this one name.
  if (!isJsonObject(args)) return "apply_patch";
  return "command" in args && !("old_str" in args) ? "str_replace_editor" : "edit";
}

const camelCased = (fields: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name.replace(/_(.)/g, (_, first) => first.toUpperCase()), value]),
  );

/** An event of either form, in Copilot's own. */
export function inOwnForm(input: JsonObject): Input {
  if (!("session_id" in input)) return input;
  const { tool_name, tool_input, tool_result } = input;
  return {
    ...camelCased(input),
    toolName: typeof tool_name === "string" ? ownName(tool_name, tool_input) : undefined,
    toolArgs: tool_input,
    toolResult: isJsonObject(tool_result) ? camelCased(tool_result) : undefined,
  };
}

/** Claude Code sends no time, and every call of its has an id. A permission request keeps Copilot's own form. */
export const sentToClaudeHook = (input: JsonObject): boolean =>
  "sessionId" in input
    ? !("session_id" in input)
    : "timestamp" in input &&
      !["tool_use_id", "permission_mode", "prompt_id", "conversation_id"].some((field) => field in input);
