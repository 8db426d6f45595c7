import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { parseJsonText } from "./decode";

export const stringOr = (value: unknown) => (typeof value === "string" && value ? value : undefined);

/** A broken last line is a recording still being written. One elsewhere is damage. */
export function parseJsonLines(text: string): { lines: JsonObject[]; warnings: string[] } {
  const raw = text.trimEnd().split("\n");
  const lines: JsonObject[] = [];
  for (const [index, line] of raw.entries()) {
    if (!line.trim()) continue;
    try {
      const value = parseJsonText(line);
      if (isJsonObject(value)) lines.push(value);
    } catch (error) {
      if (lines.length > 0 && index === raw.length - 1)
        return { lines, warnings: [`Line ${index + 1} is half-written and was left out.`] };
      throw new Error(`Line ${index + 1} is not JSON. ${(error as Error).message}`);
    }
  }
  return { lines, warnings: [] };
}

export function blocksOf(content: unknown): JsonObject[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isJsonObject) : [];
}

export function textOf(content: unknown): string {
  const texts = blocksOf(content).map((block) =>
    block.type === "image" ? "[image]" : block.type === "text" ? stringOr(block.text) : undefined,
  );
  return texts.filter(Boolean).join("\n").trim();
}

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start === -1 || end === -1 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

const NOT_A_PROMPT =
  /^(\[Request interrupted|<(local-command-|bash-(input|stdout|stderr)|task-notification|user-memory-input)|Caveat: The messages below)/;
const HOST_CONTEXT = /^<(system-reminder|ide_[a-z_]+)>/;

/** What the person asked in this line, if anything. A slash command counts only once the agent answers it. */
export function promptOf(line: JsonObject, content: unknown): { text: string; isCommand: boolean } | undefined {
  if (line.isMeta || line.isSidechain || line.isCompactSummary) return undefined;
  const blocks = blocksOf(content);
  if (blocks.some((block) => block.type === "tool_result")) return undefined;
  const text = textOf(blocks.filter((block) => !HOST_CONTEXT.test(stringOr(block.text) ?? "")));
  if (!text || NOT_A_PROMPT.test(text)) return undefined;
  const command = text.startsWith("<command-") ? between(text, "command-name") : undefined;
  return command
    ? { text: `${command} ${between(text, "command-args") ?? ""}`.trim(), isCommand: true }
    : { text, isCommand: false };
}

/** What a person typed while the agent was at work. Notices of finished tasks and other agents' messages come the same way. */
export function promptTypedMidTurn(line: JsonObject): string | undefined {
  const { attachment } = line;
  if (!isJsonObject(attachment) || attachment.type !== "queued_command" || attachment.isMeta) return undefined;
  const { commandMode = "prompt", origin, prompt } = attachment;
  const isHuman = !isJsonObject(origin) || origin.kind === "human";
  return commandMode === "prompt" && isHuman ? promptOf(line, prompt)?.text : undefined;
}
