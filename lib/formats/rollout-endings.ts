// How a call ended, by Codex's own events. The hook loads this on every call, so it imports next to nothing.
import { isJsonObject, type JsonObject } from "@/lib/text/json";

export type Ending = { callId: unknown; failed: boolean; exitCode?: number; output?: unknown; command?: unknown };

/** The end of a command or of an MCP call, if this event is one. Older versions write it as an event of its own. */
export function endingIn(event: JsonObject): Ending | undefined {
  const item = event.type === "item_completed" && isJsonObject(event.item) ? event.item : event;
  const { type, id, call_id: callId = id, exit_code: exitCode, result } = item;
  if ((type === "CommandExecution" || type === "exec_command_end") && typeof exitCode === "number")
    return { callId, failed: exitCode !== 0, exitCode, output: item.aggregated_output, command: item.command };
  if (type === "McpToolCall") return { callId, failed: item.status === "failed" };
  if (type === "mcp_tool_call_end" && isJsonObject(result))
    return { callId, failed: !isJsonObject(result.Ok) || result.Ok.isError === true };
  return undefined;
}

/** A failure begins with its code, which is where evidence looks for it. */
export const resultOfCommand = (output: string, exitCode: number) =>
  exitCode === 0
    ? { success: true as const, output }
    : { success: false as const, output: `Exit code ${exitCode}\n${output}` };
