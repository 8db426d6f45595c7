import type { Answer } from "@/cli/hook/events";
import type { Input } from "./protocol";

/** With `failClosed`, Cursor takes silence for a failure. So every event gets an answer, even if it has no opinion. */
export function encode(answer: Answer, { hook_event_name: event }: Input = {}): object {
  const goOn =
    event === "preToolUse" ? { permission: "allow" } : event === "beforeSubmitPrompt" ? { continue: true } : {};
  switch (answer.kind) {
    case "allow": {
      const remark = answer.remark ?? undefined;
      const updated_input = answer.edited ? answer.args : undefined;
      return { permission: "allow", updated_input, agent_message: remark, additional_context: remark };
    }
    case "deny":
      // Some versions show the model only the user's message.
      return { permission: "deny", user_message: answer.reason, agent_message: answer.reason };
    case "tell":
      return { ...goOn, user_message: answer.person, additional_context: answer.agent };
    case "keepWorking":
      return { followup_message: answer.reason };
    default:
      return goOn;
  }
}
