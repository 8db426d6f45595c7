import { diffArrays } from "diff";

/** Past this many changed lines the text counts as rewritten, since comparing takes quadratic time. */
const MAX_EDITS = 1_000;

const LINE_END = /\r\n|\r|\n/g;

/** Text as a browser's text field holds it. */
export const withPlainLineEnds = (text: string) => text.replace(LINE_END, "\n");

/**
 * Undoes what a text field does to `original`, whose every line end it turns into LF. A line that was kept or changed
 * keeps its own end, and a new line takes that of the line in whose place it stands.
 */
export function withLineEndsOf(original: string, typed: string): string {
  const ends: string[] = original.match(LINE_END) ?? [];
  const last = ends.at(-1) ?? "\n";
  if (ends.every((end) => end === last)) return typed.replaceAll("\n", last);

  const lines = typed.split("\n");
  const changes = diffArrays(original.split(LINE_END), lines, { maxEditLength: MAX_EDITS });
  const endsNow: string[] = [];
  let at = 0;
  let removed = 0;
  for (const change of changes ?? [{ added: false, removed: false, count: lines.length }]) {
    if (!change.removed) {
      const from = change.added ? at - removed : at;
      for (let line = 0; line < change.count; line++)
        endsNow.push(ends[change.added ? Math.min(from + line, at) : from + line] ?? last);
    }
    if (!change.added) at += change.count;
    removed = change.removed ? change.count : 0;
  }
  return lines
    .map((line, index) => {
      if (index === lines.length - 1) return line;
      // A lone CR, an empty line and an LF would read as one CRLF.
      const merges = line === "" && endsNow[index - 1] === "\r" && endsNow[index] === "\n";
      return line + (merges ? "\r\n" : endsNow[index]);
    })
    .join("");
}
