import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import type { Transcripts, TurnRecord } from "@/cli/hook/harness";
import { subAgentReader } from "@/cli/sub-agent-files";
import { readTranscript } from "@/lib/formats/transcript";
import { parseJsonLines, stringOr, textOf } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

/** Transcripts grow to hundreds of megabytes, and the turn is at the end. */
const TAIL_BYTES = 16 * 1024 * 1024;
/** A runaway turn is longer than that, and its usage matters most. */
const LONGER_TAILS = [4 * TAIL_BYTES, 16 * TAIL_BYTES];

function readTail(path: string, bytes = TAIL_BYTES): string {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, bytes));
    const text = tail.toString("utf8", 0, readSync(file, tail, 0, tail.length, size - tail.length));
    return tail.length < size ? text.slice(text.indexOf("\n") + 1) : text.trimStart();
  } finally {
    closeSync(file);
  }
}

function findTurn(path: string, prompt: string, since: number) {
  const start = oneLine(prompt, 80).replace(/…$/, "");
  for (const bytes of [TAIL_BYTES, ...LONGER_TAILS]) {
    const tail = readTail(path, bytes);
    const { attempts } = readTranscript(tail, { readSubAgents: subAgentReader(path, since) });
    const turn = attempts.findLast(({ pre, post }) => post && oneLine(pre?.instruction, 400).includes(start));
    const beginsBeforeTurn = Date.parse(/"timestamp":"([^"]+)"/.exec(tail)?.[1] ?? "") < since;
    if (turn || beginsBeforeTurn || statSync(path).size <= bytes) return turn;
  }
  return undefined;
}

const unread = (why: string): TurnRecord => ({
  sightings: { missing: [`The agent's words and usage are missing. ${why}`] },
});

export const readTurn: Transcripts["readTurn"] = (path, { prompt, since = 0 }) => {
  if (!path) return unread("Claude Code named no transcript.");
  try {
    const turn = findTurn(path, prompt, since);
    // An earlier turn may have had the same prompt.
    if (!turn || Date.parse(String(turn.post?.timestamp)) < since)
      return unread("This turn was not found in the transcript.");
    const { pre, post, sightings = {} } = turn;
    return { interpretation: stringOr(pre?.interpretation), lastWords: stringOr(post?.actual_output), sightings };
  } catch {
    return unread("The transcript could not be read.");
  }
};

/** The error, if the transcript's last reply is the one that Claude Code writes when the model's API fails. */
export function apiErrorAtEnd(path: string | undefined): string | undefined {
  try {
    const { lines } = parseJsonLines(readTail(path ?? ""));
    const last = lines.findLast(({ type, isSidechain }) => (type === "assistant" || type === "user") && !isSidechain);
    if (!last?.isApiErrorMessage) return undefined;
    return (isJsonObject(last.message) && textOf(last.message.content)) || "API error";
  } catch {
    return undefined;
  }
}
