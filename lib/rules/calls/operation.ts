import { createHash } from "node:crypto";
import { isJsonObject, stringifyExact } from "@/lib/text/json";
import { isShellTool, toolKey } from "./tool-names";

const DESCRIBES_SHELL_CALL = new Set(["description", "timeout", "timeout_ms", "run_in_background", "is_background"]);
// Not "description": for a tool that creates an issue, that is the content.
const DESCRIBES_ANY_CALL = new Set(["explanation", "justification", "rationale"]);

/** Equal for two calls that would do the same, however they describe themselves. */
export function fingerprintOf(tool: string, args: unknown): string {
  const shell = isShellTool(tool);
  const fields =
    isJsonObject(args) &&
    Object.entries(args).filter(
      ([name]) => !DESCRIBES_ANY_CALL.has(name) && !(shell && DESCRIBES_SHELL_CALL.has(name)),
    );
  const content = fields
    ? Object.fromEntries(
        fields.map(([name, value]) => [name, shell && typeof value === "string" ? value.trim() : value]),
      )
    : args;
  return createHash("sha256")
    .update(stringifyExact([toolKey(tool), content], { sortKeys: true }))
    .digest("hex")
    .slice(0, 32);
}
