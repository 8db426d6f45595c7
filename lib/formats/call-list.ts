import type { RecordedCall } from "@/lib/contract/calls";
import { timeOf } from "@/lib/contract/checkpoint";
import { MAX_WORKTREES } from "@/lib/contract/limits";
import { decodeText } from "./decode";
import type { History } from "./history";
import type { Relatives } from "./sub-agents";
import { readAnyTranscript, unknownFormat } from "./transcript-formats";
import { parseJsonLines, stringOr } from "./transcript-lines";

/** `recordedAs` is the same in every transcript that holds a copy of the call. */
type ListedCall = RecordedCall & { recordedAs?: string };

/** A file that does not even begin with a call may have been meant as a transcript, so its error names the formats. */
function linesOfList(text: string): ReturnType<typeof parseJsonLines> {
  if (/^.*"(tool|args)"\s*:/.test(text.trimStart())) return parseJsonLines(text);
  throw new Error(unknownFormat('a list with {"tool": …, "args": …} on each line'));
}

/** The tool calls of a transcript, or of a list with one call on each line. Only a transcript has a `history`. */
export function readCalls(
  bytes: Uint8Array,
  name: string,
  relatives?: Relatives,
): { calls: ListedCall[]; history?: History } {
  const text = decodeText(bytes);
  if (!text.trim()) throw new Error("It is empty.");
  const history = readAnyTranscript(text, relatives);
  if (history) {
    const { runId = name, details } = history;
    const calls = history.calls.map(
      ({ call_id, timestamp, step_id, source_agent, tool, args, cwd, success, output }) => ({
        recordedAs: timestamp && `${call_id} ${timestamp}`,
        at: timeOf({ timestamp }) ?? undefined,
        session: runId,
        turn: step_id,
        taskId: source_agent,
        workspace: details.workspace,
        error: success === false ? output : undefined,
        ...{ tool, args, cwd, success, output },
      }),
    );
    return { calls, history: { ...history, runId } };
  }
  const { lines, warnings } = linesOfList(text);
  if (warnings[0] || lines.length === 0)
    throw new Error(warnings[0]?.replace(" and was left out", "") ?? "It holds no calls.");
  const calls = lines.map((line, index) => {
    const tool = stringOr(line.tool);
    if (!tool) throw new Error(`Call ${index + 1} has no "tool". Each line needs {"tool": …, "args": …}.`);
    return {
      session: stringOr(line.session) ?? name,
      tool,
      args: line.edited_args ?? line.args ?? {},
      cwd: stringOr(line.cwd),
      workspace: stringOr(line.root),
      checkouts: Array.isArray(line.checkouts)
        ? line.checkouts.slice(0, MAX_WORKTREES + 1).flatMap((folder) => stringOr(folder) ?? [])
        : undefined,
      success: typeof line.ok === "boolean" ? line.ok : undefined,
      error: stringOr(line.error),
      at: timeOf(line) ?? undefined,
      label: stringOr(line.label)?.trim().toLowerCase(),
    };
  });
  return { calls };
}
