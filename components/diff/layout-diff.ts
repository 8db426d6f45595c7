import type { DiffLine } from "./parse-diff";

/** From one position up to, and not including, another. */
export type Range = [from: number, to: number];

const CONTEXT_LINES = 3;
const SHORTEST_FOLD = 4;

/** The index of each line to draw, with a range in place of a long unchanged stretch. `opened` holds ranges' starts. */
export function foldLines(lines: DiffLine[], opened: ReadonlySet<number>): (number | Range)[] {
  const rows: (number | Range)[] = [];
  for (let start = 0; start < lines.length; ) {
    let end = start + 1;
    while (lines[start]?.kind === "context" && lines[end]?.kind === "context") end++;
    const fold: Range = [start + CONTEXT_LINES, end - CONTEXT_LINES];
    const isFolded = fold[1] - fold[0] >= SHORTEST_FOLD && !opened.has(fold[0]);
    for (let at = start; at < end; at++) {
      if (!isFolded || at < fold[0] || at >= fold[1]) rows.push(at);
      else if (at === fold[0]) rows.push(fold);
    }
    start = end;
  }
  return rows;
}

/** Words, runs of spaces, and other characters one by one. */
const piecesOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+| +|./gsu) ?? [];

/** What is left of two lines without the words with which both start and end, unless little is shared. */
function differenceOf(removed: string, added: string): [Range, Range] | undefined {
  const [before, after] = [piecesOf(removed), piecesOf(added)];
  const most = Math.min(before.length, after.length);
  let first = 0;
  while (first < most && before[first] === after[first]) first++;
  let last = 0;
  while (last < most - first && before.at(-1 - last) === after.at(-1 - last)) last++;
  const start = before.slice(0, first).join("");
  const end = before.slice(before.length - last).join("");
  if ((start + end).trim().length < Math.max(removed.trim().length, added.trim().length) / 3) return undefined;
  return [
    [start.length, removed.length - end.length],
    [start.length, added.length - end.length],
  ];
}

/** Where some lines were replaced by as many others, the part of each that changed, by the line's index. */
export function changedParts(lines: DiffLine[]): Map<number, Range> {
  const parts = new Map<number, Range>();
  const endOf = (kind: DiffLine["kind"], from: number) => {
    let end = from;
    while (lines[end]?.kind === kind) end++;
    return end;
  };
  for (let start = 0; start < lines.length; ) {
    const middle = endOf("removed", start);
    const end = endOf("added", middle);
    const count = middle - start;
    for (let at = start; at < middle && count === end - middle; at++) {
      const difference = differenceOf(lines[at]?.text ?? "", lines[at + count]?.text ?? "");
      if (difference) parts.set(at, difference[0]).set(at + count, difference[1]);
    }
    start = Math.max(end, start + 1);
  }
  return parts;
}
