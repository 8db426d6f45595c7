// How Gemini CLI words prompts and tools' results for its model. Hooks and transcripts both get them in that form.
import { blocksOf, stringOr } from "../transcript-lines";

export const SHELL_TOOL = "run_shell_command";

type ToolResult = { success: boolean; output: string };

/** Content is a text, a part such as `{text}` or `{inlineData}`, or a list of either. */
export function textsIn(content: unknown): string[] {
  return [content]
    .flat()
    .flatMap((part) => blocksOf(typeof part === "string" ? part : [part]))
    .flatMap(({ text, thought, inlineData }) => (thought ? [] : (stringOr(text) ?? (inlineData ? "[file]" : []))));
}

/** The files that a prompt names with `@` are pasted below it. */
export const withoutNamedFiles = (prompt: string): string =>
  prompt.split("\n--- Content from referenced files ---", 1)[0] ?? "";

/** Without what hooks added, and without the tags that warn the model of a tool's output. */
function unwrapped(text: string): string {
  const added = text.endsWith("</hook_context>") ? text.lastIndexOf("<hook_context>") : -1;
  const own = added === -1 ? text : text.slice(0, added).trimEnd();
  return own.replace(/^<untrusted_context[^>\n]*>\n/, "").replace(/\n<\/untrusted_context>$/, "");
}

const CLOSING_LINE =
  /^(Error(?=: \(none\)$)|Exit Code|Signal|Background PIDs|Process Group PGID): (\(none\)|[\w, -]+)$/;

/** Gemini CLI calls every command that ended a success, and says how it ended only in lines below its output. */
function shellResult(text: string): ToolResult {
  // Older versions begin by repeating the command and its folder.
  const lines = text.replace(/^(Command: .*?\n)?Output: (\(empty\)$)?/ms, "").split("\n");
  const closing = new Map<string, string>();
  for (;;) {
    const [, name, value = ""] = CLOSING_LINE.exec(lines.at(-1) ?? "") ?? [];
    if (!name || closing.has(name)) break;
    closing.set(name, value);
    lines.pop();
  }
  const [code, signal] = ["Exit Code", "Signal"].map((name) => closing.get(name)?.replace(/^(\(none\)|0)$/, ""));
  const timedOut = text.startsWith("Command was automatically cancelled");
  const heading = code ? [`Exit code ${code}`] : signal ? [`Command was aborted by signal ${signal}`] : [];
  return { success: !code && !signal && !timedOut, output: [...heading, ...lines].join("\n") };
}

export function readToolResult(tool: string, content: unknown, error?: string): ToolResult {
  const text = unwrapped(textsIn(content).join("\n"));
  const result = tool === SHELL_TOOL ? shellResult(text) : { success: true, output: text };
  return error === undefined ? result : { success: false, output: result.output || error };
}
