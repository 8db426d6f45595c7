import { ToolMessage } from "@langchain/core/messages";
import { isCommand } from "@langchain/langgraph";
import { stringify } from "./json.ts";
import { hasFields } from "./values.ts";

/** The tool messages in what a tool or a node returned: a message, a `Command`, a state update, or a list of these. */
export function toolMessagesIn(output: unknown): ToolMessage[] {
  if (ToolMessage.isInstance(output)) return [output];
  if (Array.isArray(output)) return output.flatMap(toolMessagesIn);
  if (isCommand(output)) return toolMessagesIn(output.update);
  return hasFields(output) ? toolMessagesIn(output.messages) : [];
}

export function appendText(message: ToolMessage, text: string): void {
  const { content } = message;
  message.content = typeof content === "string" ? `${content}\n\n${text}` : [...content, { type: "text", text }];
  // A checkpoint is written from the arguments with which the message was made.
  message.lc_kwargs = { ...message.lc_kwargs, content: message.content };
}

export function errorIn(message: Pick<ToolMessage, "status" | "content"> | undefined): string | undefined {
  if (message?.status !== "error") return undefined;
  return typeof message.content === "string" ? message.content : stringify(message.content);
}
