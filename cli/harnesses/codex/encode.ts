// Codex takes an unknown key, an empty reason or an allowance without new arguments as a failed hook. Unless the settings
// say otherwise, it then runs the call. So every answer holds only what Codex expects of its event.
import type { Answer } from "@/cli/hook/events";
import type { Input } from "./protocol";

const TAKE_CONTEXT = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"];

const reasonOf = ({ reason }: { reason: string }) => reason.trim() || "Holdpoint did not allow this.";

export function encode(answer: Answer, input: Input = {}): object | undefined {
  const { hook_event_name: hookEventName = "PreToolUse" } = input;
  const specific = (fields: object) => ({ hookSpecificOutput: { hookEventName, ...fields } });
  const isPrompt = hookEventName === "PermissionRequest";
  switch (answer.kind) {
    // Codex has no event for questions, so it is never given answers.
    case "answers":
    case "pass":
      return undefined;
    case "allow": {
      if (isPrompt) return specific({ decision: { behavior: "allow" } });
      const additionalContext = answer.remark || undefined;
      if (answer.edited) return specific({ permissionDecision: "allow", updatedInput: answer.args, additionalContext });
      return additionalContext ? specific({ additionalContext }) : undefined;
    }
    case "deny":
      if (isPrompt) return specific({ decision: { behavior: "deny", message: reasonOf(answer) } });
      return specific({ permissionDecision: "deny", permissionDecisionReason: reasonOf(answer) });
    case "tell":
      return {
        systemMessage: answer.person,
        ...(answer.agent && TAKE_CONTEXT.includes(hookEventName) && specific({ additionalContext: answer.agent })),
      };
    case "halt":
      return { continue: false, stopReason: reasonOf(answer) };
    case "keepWorking":
      return { decision: "block", reason: reasonOf(answer) };
  }
}
