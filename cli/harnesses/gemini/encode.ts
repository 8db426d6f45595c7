import type { Answer } from "@/cli/hook/events";
import { SHELL_TOOL } from "@/lib/formats/gemini/content";
import { isJsonObject } from "@/lib/text/json";
import { stringify } from "@/sdk/json";
import { argumentsOf } from "./decode";
import type { Input } from "./protocol";

const deny = (reason: string) => ({ decision: "deny", reason });

/**
 * Some versions merge an edit over the old arguments, and others replace them. The hook cannot tell which one runs it, so
 * it must not pass an edit that removes an argument. A command's description does nothing, and may stay.
 */
function encodeEdit({ args, remark }: Extract<Answer, { kind: "allow" }>, input: Input): object {
  const isLabel = (name: string) => name === "description" && input.tool_name === SHELL_TOOL;
  if (isJsonObject(args) && Object.keys(argumentsOf(input)).every((name) => Object.hasOwn(args, name) || isLabel(name)))
    return { decision: "allow", hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: args } };
  const why =
    "This call was not run: a supervisor's edit removed an argument, which Gemini CLI cannot be relied on to do.";
  return deny([why, `Make the call again with exactly these arguments: ${stringify(args)}`, remark].join("\n").trim());
}

export function encode(answer: Answer, input: Input = {}): object | undefined {
  switch (answer.kind) {
    case "pass":
    case "answers":
      return undefined;
    case "allow":
      // Gemini CLI's own policy and prompt apply even to a call that a hook allows.
      return answer.edited ? encodeEdit(answer, input) : undefined;
    case "deny":
    case "keepWorking":
      return deny(answer.reason);
    case "tell":
      return {
        systemMessage: answer.person,
        ...(answer.agent && {
          hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext: answer.agent },
        }),
      };
    case "halt":
      return { continue: false, stopReason: answer.reason };
  }
}
