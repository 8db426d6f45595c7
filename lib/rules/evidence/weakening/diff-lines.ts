import { head } from "@/lib/text/plain";

/** A line of a diff, trimmed. A hunk's header has the sign "@", and the text that git found above the hunk. */
export type DiffLine = { sign: "+" | "-" | " " | "@"; text: string };

/** Longer lines are data or minified code, and the bound keeps the time for each line constant. */
const MAX_LINE_CHARACTERS = 400;

export function linesOf(diff: string): DiffLine[] {
  const raw = diff.split("\n");
  const firstHunk = raw.findIndex((line) => line.startsWith("@@"));
  return raw.slice(Math.max(firstHunk, 0)).flatMap((whole): DiffLine[] => {
    const line = head(whole, MAX_LINE_CHARACTERS);
    const sign = line[0];
    if (line.startsWith("@@")) return [{ sign: "@", text: line.replace(/^@@[^@]*(@@)?/, "").trim() }];
    if (/^(---|\+\+\+) (a\/|b\/|\/dev\/null)/.test(line)) return [];
    const text = line.slice(1).trim();
    return text && (sign === "+" || sign === "-" || sign === " ") ? [{ sign, text }] : [];
  });
}

export const textsOf = (lines: readonly DiffLine[], sign: DiffLine["sign"]) =>
  lines.flatMap((line) => (line.sign === sign ? [line.text] : []));

/** Turns into context as many lines of each text as `texts` holds, among those with this sign. */
export function discount(lines: readonly DiffLine[], sign: "+" | "-", texts: readonly string[]): DiffLine[] {
  const left = new Map<string, number>();
  for (const text of texts) left.set(text, (left.get(text) ?? 0) + 1);
  return lines.map((line) => {
    const count = line.sign === sign ? (left.get(line.text) ?? 0) : 0;
    if (count === 0) return line;
    left.set(line.text, count - 1);
    return { ...line, sign: " " };
  });
}

/** Without the lines that were only moved, or were changed and then changed back. */
export const net = (lines: readonly DiffLine[]) =>
  discount(discount(lines, "+", textsOf(lines, "-")), "-", textsOf(lines, "+"));

export const isComment = (text: string) => /^(\/\/|\/\*|\*( |$|\/)|#(?![[!])|<#|<!--)/.test(text);
