import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { TERMINAL_ESCAPE } from "@/lib/text/plain";
import type { RecordedCall } from "./record";

/** What a call printed and how it ended, whichever harness ran it. */
export type CallOutput = {
  /** Trimmed and without colours. Of a long output, only its two ends. */
  lines: string[];
  /** Null if it has not ended. An exit code in the output overrules a harness that calls every finished command a success. */
  succeeded: boolean | null;
  /** How many lines were read, with the empty ones. Absent if no output was sent. */
  length?: number;
  unfinished?: "refused" | "interrupted" | "background" | "waiting";
};

const READ = { start: 8_000, end: 24_000, firstLines: 150, lastLines: 350, line: 300 };

const TEXT_FIELDS = [
  "stdout",
  "stderr",
  "output",
  "aggregated_output",
  "llmContent",
  "textResultForLlm",
  "content",
  "text",
  "result",
  "error",
];
const EXIT_FIELDS = ["exit_code", "exitCode", "returncode", "return_code"];

const EXIT_LINE = /^(?:Error: )?(?:Exit code:?|Process exited with code|<returncode>) ?(-?\d+)(?:<\/returncode>)?$/i;
/** What `timeout`, Ctrl+C, SIGKILL and SIGTERM leave. */
const STOPPED_CODES = [124, 130, 137, 143];
const REFUSED =
  /^(The user doesn't want to|<tool_use_error>|Permission (to use|for this)|(Error: )?(PreToolUse|Hook PreToolUse)|exec command rejected|(Command|Tool call) blocked by PreToolUse|Tool execution (blocked|denied|for )|\[Operation Cancelled\] Reason: User|This command requires approval)|cannot determine the safety of/;
const INTERRUPTED =
  /^(\[Request interrupted|(Error: )?[Cc]ommand (timed out|was (automatically )?(cancelled|aborted))|<error>Command was aborted|aborted by user)/;
const BACKGROUND =
  /^(Command (is )?running in (the )?background|Command .{0,80}(moved to the background|backgrounded)|Process running with session ID)/;

function endsOf(text: string): string {
  if (text.length <= READ.start + READ.end) return text;
  // Half a line could read as a whole one, as "3 passed" does in "1 failed, 3 passed".
  const [start, end] = [text.slice(0, READ.start), text.slice(-READ.end)];
  return start.slice(0, start.lastIndexOf("\n") + 1) + (end.includes("\n") ? end.slice(end.indexOf("\n") + 1) : "…");
}

function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [endsOf(value)];
  if (depth > 2) return [];
  const inner = Array.isArray(value)
    ? value.slice(-8)
    : isJsonObject(value)
      ? TEXT_FIELDS.map((name) => value[name])
      : [];
  return inner.flatMap((each) => textsIn(each, depth + 1));
}

/** Some harnesses and tools return their JSON as text. */
function fieldsOf(output: unknown): JsonObject | undefined {
  if (isJsonObject(output)) return output;
  if (typeof output !== "string" || !output.startsWith('{"') || output.length > 1_000_000) return undefined;
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}

function exitCodeOf(fields: JsonObject, lines: string[]): number | undefined {
  const holders = [fields, fields.metadata].filter(isJsonObject);
  const given = holders.flatMap((holder) => EXIT_FIELDS.map((name) => holder[name])).find(Number.isInteger);
  if (typeof given === "number") return given;
  // Codex puts it in a heading, Claude Code on the first line, and Gemini CLI near the end.
  const heading = lines.slice(0, /^(Chunk ID|Wall time|Command):/.test(lines[0] ?? "") ? 4 : 1);
  const ending = lines.slice(-4).filter((line) => line.startsWith("Exit Code: "));
  const code = [...heading, ...ending].map((line) => EXIT_LINE.exec(line)?.[1]).find(Boolean);
  return code === undefined ? undefined : Number(code);
}

function saysItFailed(fields: JsonObject): boolean {
  return (
    [fields.success, fields.ok, fields.passed].includes(false) ||
    fields.isError === true ||
    [fields.failed, fields.failures].some((count) => typeof count === "number" && count > 0) ||
    fields.status === "failed"
  );
}

export function outputOf(call: RecordedCall): CallOutput {
  const fields = fieldsOf(call.output) ?? {};
  const inFields = textsIn(fields);
  const texts = inFields.length > 0 ? inFields : textsIn(call.output);
  const printed = endsOf((texts.some(Boolean) ? texts : textsIn(call.error)).join("\n"))
    .replace(TERMINAL_ESCAPE, "")
    .split(/\r\n?|\n/);
  const length = printed.length;
  printed.splice(READ.firstLines, Math.max(0, length - READ.firstLines - READ.lastLines));
  const lines = printed
    .map((line) => line.trim().slice(0, READ.line))
    .filter((line) => line && !/^\(\w+ completed with no output\)$/.test(line));

  const code = exitCodeOf(fields, lines);
  const succeeded = call.success && !code && !saysItFailed(fields);
  const edges = [...lines.slice(0, 4), ...lines.slice(-2)];
  const says = (pattern: RegExp) => edges.some((line) => pattern.test(line));
  const args = isJsonObject(call.args) ? call.args : {};

  if (call.success === false && REFUSED.test(lines[0] ?? "")) return { lines, succeeded, unfinished: "refused" };
  if (call.interrupted || fields.interrupted === true || STOPPED_CODES.includes(code ?? 0) || says(INTERRUPTED))
    return { lines, succeeded: null, unfinished: "interrupted" };
  if (call.success === null) return { lines, succeeded: null, unfinished: "waiting" };
  if (args.run_in_background === true || args.is_background === true || fields.backgroundTaskId || says(BACKGROUND))
    return { lines, succeeded: null, unfinished: "background" };
  return { lines, succeeded, length: call.output === undefined ? undefined : lines.length && length };
}
