import { digesting } from "@/lib/text/digest";
import { isJsonObject } from "@/lib/text/json";
import { atOnce, type Steps } from "@/lib/text/steps";
import { wordSet } from "./part";
import { isShellTool, toolKey } from "./tool-names";

const DESCRIBES_SHELL_CALL = wordSet(`description timeout timeout_ms run_in_background is_background yield_time_ms
  max_output_tokens initial_wait block_until_ms delay_ms wait_for_previous`);
// Not "description": for a tool that creates an issue, that is the content.
const DESCRIBES_ANY_CALL = new Set(["explanation", "justification", "rationale"]);

/** What a call's arguments say about the call, as against what it would do. */
export function selfDescriptions(tool: string, args: unknown): string[] {
  if (!isJsonObject(args)) return [];
  const names = [...DESCRIBES_ANY_CALL, ...(isShellTool(tool) ? DESCRIBES_SHELL_CALL : [])];
  return names.map((name) => args[name]).filter((value) => typeof value === "string");
}

/** Equal for two calls that would do the same, however they describe themselves. */
export const fingerprintOf = (tool: string, args: unknown): string => atOnce(fingerprinting(tool, args));

export function* fingerprinting(tool: string, args: unknown): Steps<string> {
  const shell = isShellTool(tool);
  const describes = (name: string) => DESCRIBES_ANY_CALL.has(name) || (shell && DESCRIBES_SHELL_CALL.has(name));
  // Most calls need no copy, which is costly for an object with very many fields.
  const needsCopy = isJsonObject(args) && (shell || [...DESCRIBES_ANY_CALL].some((name) => name in args));
  const content = needsCopy
    ? Object.fromEntries(
        Object.keys(args)
          .filter((name) => !describes(name))
          .map((name) => [name, shell && typeof args[name] === "string" ? args[name].trim() : args[name]]),
      )
    : args;
  return (yield* digesting([toolKey(tool), content])).slice(0, 32);
}
