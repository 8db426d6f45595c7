import { structuredPatch } from "diff";
import type { Hunk } from "@/lib/text/patch";

/** Comparing takes time in proportion to this. Past it, all the lines between the first and the last change count as changed. */
const MAX_DIFFERENCES = 300;
const CONTEXT = 3;

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));
const marked = (mark: string, lines: string[]) => lines.map((line) => mark + line);

export function hunksBetween(before: string, after: string): Hunk[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, next.length);
  let start = 0;
  while (start < shorter && old[start] === next[start]) start++;
  let end = 0;
  while (end < shorter - start && old.at(-1 - end) === next.at(-1 - end)) end++;
  const [removed, added] = [old.slice(start, old.length - end), next.slice(start, next.length - end)];
  if (removed.length + added.length === 0) return [];

  if (removed.length > 1 && added.length > 1) {
    const options = { context: CONTEXT, maxEditLength: MAX_DIFFERENCES };
    const patch = structuredPatch("", "", `${old.join("\n")}\n`, `${next.join("\n")}\n`, "", "", options);
    if (patch) return patch.hunks;
  }
  const from = Math.max(0, start - CONTEXT);
  const following = old.slice(old.length - end, old.length - end + CONTEXT);
  const lines = [
    marked(" ", old.slice(from, start)),
    marked("-", removed),
    marked("+", added),
    marked(" ", following),
  ].flat();
  return [{ oldStart: from + 1, newStart: from + 1, lines }];
}

export const countMarked = (hunks: Hunk[], mark: string) =>
  hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(mark)).length, 0);

export function formatHunk(hunk: Hunk): string {
  const range = (start: number, count: number) => `${count === 0 ? Math.max(0, start - 1) : start},${count}`;
  const [old, next] = ["+", "-"].map((other) => hunk.lines.length - countMarked([hunk], other));
  return `@@ -${range(hunk.oldStart, old ?? 0)} +${range(hunk.newStart, next ?? 0)} @@\n${hunk.lines.join("\n")}\n`;
}
