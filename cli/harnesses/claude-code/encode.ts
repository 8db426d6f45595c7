import type { Answer } from "@/cli/hook/events";
import { argumentsOf, questionsIn } from "./decode";
import { type Input, TOOLS } from "./protocol";

/** Claude Code puts longer text in a file, and gives the model only its start. */
const MAX_TEXT = 9_500;

const fit = (text: string | null | undefined) =>
  text && text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}… [cut]` : text || undefined;

export function encode(answer: Answer, input: Input = {}): object | undefined {
  const { hook_event_name: hookEventName = "PreToolUse" } = input;
  const specific = (fields: object) => ({ hookSpecificOutput: { hookEventName, ...fields } });
  const isPrompt = hookEventName === "PermissionRequest";
  switch (answer.kind) {
    case "pass":
      // Printing nothing leaves the call to Claude Code's own permission rules.
      return undefined;
    case "allow":
      if (isPrompt) return specific({ decision: { behavior: "allow" } });
      return specific({
        permissionDecision: "allow",
        permissionDecisionReason: answer.reason,
        // Claude Code takes a yes to a plan only together with its input.
        updatedInput: answer.edited || input.tool_name === TOOLS.plan ? answer.args : undefined,
        additionalContext: fit(answer.remark),
      });
    case "deny":
      if (isPrompt) return specific({ decision: { behavior: "deny", message: fit(answer.reason) } });
      return specific({ permissionDecision: "deny", permissionDecisionReason: fit(answer.reason) });
    case "answers": {
      const given = questionsIn(input).map(({ text, labels }, index) => [
        text,
        answer.answers[index]?.map((option) => labels.get(option) ?? option).join(", ") || answer.note,
      ]);
      return specific({
        permissionDecision: "allow",
        updatedInput: { ...argumentsOf(input), answers: Object.fromEntries(given) },
        additionalContext: answer.note ? fit(`The supervisor's note: ${answer.note}`) : undefined,
      });
    }
    case "tell":
      return {
        systemMessage: fit(answer.person),
        ...(answer.agent && specific({ additionalContext: fit(answer.agent) })),
      };
    case "halt":
      return { continue: false, stopReason: fit(answer.reason) };
    case "keepWorking":
      return { decision: "block", reason: fit(answer.reason) };
  }
}
