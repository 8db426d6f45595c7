// Newer models call their tools from a script, which they hand to Codex's `exec` tool. A hook gets the calls and not the
// script. The rollout holds the script, so its calls are rebuilt from the events that record their ends.
import type { ImportedCall } from "@/lib/contract/imports";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { commandLineOf } from "./rollout-calls";
import { stringOr, textOf } from "./transcript-lines";

/** Whether this `response_item` starts a script or waits for one. */
export const runsScript = ({ type, name, namespace = "functions" }: JsonObject) =>
  namespace === "functions" && name === (type === "custom_tool_call" ? "exec" : "wait");

function pathOf(folder: unknown): string | undefined {
  if (typeof folder !== "string" || !folder.startsWith("file://")) return stringOr(folder);
  try {
    return decodeURIComponent(new URL(folder).pathname).replace(/^\/(?=[a-z]:)/i, "");
  } catch {
    return undefined;
  }
}

const linesOf = (text: unknown) => stringOr(text)?.replace(/\n$/, "").split("\n") ?? [];

function patchLines([path, change]: [string, unknown]): string[] {
  const { type, content, unified_diff, move_path } = isJsonObject(change) ? change : {};
  if (type === "delete") return [`*** Delete File: ${path}`];
  if (type === "add") return [`*** Add File: ${path}`, ...linesOf(content).map((line) => `+${line}`)];
  const hunks = linesOf(unified_diff).map((line) => (line.startsWith("@@") ? "@@" : line));
  return [`*** Update File: ${path}`, ...(stringOr(move_path) ? [`*** Move to: ${move_path}`] : []), ...hunks];
}

const patchOf = (changes: JsonObject) =>
  ["*** Begin Patch", ...Object.entries(changes).flatMap(patchLines), "*** End Patch"].join("\n");

/** The call that a script made, if this event records the end of one. */
export function scriptedCallIn({ type, item }: JsonObject): ImportedCall | undefined {
  if (type !== "item_completed" || !isJsonObject(item)) return undefined;
  const call_id = stringOr(item.id);
  if (!call_id?.startsWith("exec-")) return undefined;
  const ended = { call_id, success: item.status === "completed" };
  if (item.type === "CommandExecution")
    return { ...ended, tool: "Bash", args: { command: commandLineOf(item.command) }, cwd: pathOf(item.cwd) };
  if (item.type === "FileChange" && isJsonObject(item.changes)) {
    const output = stringOr(ended.success ? item.stdout : item.stderr);
    return { ...ended, tool: "apply_patch", args: { command: patchOf(item.changes) }, output };
  }
  if (item.type !== "McpToolCall" || typeof item.tool !== "string" || typeof item.server !== "string") return undefined;
  // Codex records its own tools for MCP resources under the server `codex`.
  const tool =
    item.server === "codex" && /_mcp_resource/.test(item.tool) ? item.tool : `mcp__${item.server}__${item.tool}`;
  const output = isJsonObject(item.error)
    ? stringOr(item.error.message)
    : textOf(isJsonObject(item.result) && item.result.content);
  return { ...ended, tool, args: item.arguments ?? {}, output };
}
