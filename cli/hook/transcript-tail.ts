import type { History } from "@/lib/formats/history";
import { stringOr } from "@/lib/formats/transcript-lines";
import { oneLine } from "@/lib/text/plain";
import { readTail } from "./file-ends";
import type { Transcripts, TurnRecord } from "./harness";

/** The longer ones are for a runaway turn, whose usage matters most. */
const TAIL_MEGABYTES = [16, 64, 256];

/** Reads the last lines of the transcript at `path`. The turn that is wanted began at `since`. */
type TailReader = (tail: string, wanted: { path: string; since: number }) => History;

function findTurn(read: TailReader, path: string, { prompt, since }: { prompt: string; since: number }) {
  const start = oneLine(prompt, 80).replace(/…$/, "");
  for (const megabytes of TAIL_MEGABYTES) {
    const { text, isWhole } = readTail(path, megabytes * 1024 * 1024);
    const { attempts } = read(text, { path, since });
    const turn = attempts.findLast(({ pre, post }) => post && oneLine(pre?.instruction, 400).includes(start));
    const beginsBeforeTurn = Date.parse(/"timestamp":"([^"]+)"/.exec(text)?.[1] ?? "") < since;
    if (turn || beginsBeforeTurn || isWhole) return turn;
  }
  return undefined;
}

const unread = (why: string): TurnRecord => ({
  sightings: { missing: [`The agent's words and usage are missing. ${why}`] },
});

/** `readTurn` for a harness whose transcript is JSON Lines. */
export const turnReader =
  (label: string, read: TailReader): Transcripts["readTurn"] =>
  (path, { prompt, since = 0 }) => {
    if (!path) return unread(`${label} named no transcript.`);
    try {
      const turn = findTurn(read, path, { prompt, since });
      // An earlier turn may have had the same prompt.
      if (!turn || Date.parse(String(turn.post?.timestamp)) < since)
        return unread("This turn was not found in the transcript.");
      const { pre, post, sightings = {} } = turn;
      return { interpretation: stringOr(pre?.interpretation), lastWords: stringOr(post?.actual_output), sightings };
    } catch {
      return unread("The transcript could not be read.");
    }
  };
