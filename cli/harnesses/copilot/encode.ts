import type { Answer } from "@/cli/hook/events";

/** Copilot shows such a line to the person, and takes it for no answer. */
const shown = (message: string | undefined) => (message ? { type: "progress", message } : undefined);

export function encode(answer: Answer): object | undefined {
  switch (answer.kind) {
    case "allow":
      return {
        permissionDecision: "allow",
        permissionDecisionReason: answer.reason,
        modifiedArgs: answer.edited ? answer.args : undefined,
        additionalContext: answer.remark ?? undefined,
      };
    case "deny":
      return { permissionDecision: "deny", permissionDecisionReason: answer.reason };
    case "tell":
      return answer.agent ? { additionalContext: answer.agent } : shown(answer.person);
    case "halt":
      return shown(answer.reason);
    case "keepWorking":
      return { decision: "block", reason: answer.reason };
    default:
      // Printing nothing leaves the call to Copilot's own permission rules.
      return undefined;
  }
}
