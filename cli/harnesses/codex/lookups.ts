// Two facts that Codex leaves out of a tool's events are looked up in its rollout. Without a rollout they stay unknown.
import { readEnd, readTail } from "@/cli/hook/file-ends";
import { endingIn } from "@/lib/formats/rollout-endings";

/** The folder in which the session began. It stands early in the first line, which is too long to parse for every call. */
export function startingFolder(rollout: string): string | undefined {
  try {
    return JSON.parse(/"cwd":("(?:[^"\\]|\\.)*")/.exec(readEnd(rollout, "start", 8_192).text)?.[1] ?? "");
  } catch {
    return undefined;
  }
}

/** A command's line is among the last, but holds all of its output. */
const TAIL_BYTES = [64 * 1024, 16 * 1024 * 1024];

export function exitCodeOf(rollout: string, callId: string): number | undefined {
  try {
    for (const bytes of TAIL_BYTES) {
      const { text, isWhole } = readTail(rollout, bytes);
      // The last piece is empty, or a line that is still being written.
      const lines = text.split("\n").slice(0, -1);
      const endings = lines.filter((line) => line.includes(callId)).map((line) => endingIn(JSON.parse(line).payload));
      const ending = endings.findLast((each) => each?.callId === callId);
      if (ending || isWhole) return ending?.exitCode;
    }
  } catch {
    // The result is worth recording without its code.
  }
  return undefined;
}
