import { stringifyExact } from "@/lib/text/json";
import { TERMINAL_ESCAPE } from "@/lib/text/plain";

export class UsageError extends Error {}

/** Agents' text must not move the cursor, retitle the window or reorder a line. Only colours are dropped; the rest is spelt out. */
export function inert(text: string): string {
  const asEscape = (char: string) => `\\u{${char.codePointAt(0)?.toString(16)}}`;
  return text
    .replace(TERMINAL_ESCAPE, (code) => (/^.\[[\d;]*m$/.test(code) ? "" : code))
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\u200b\u202a-\u202e\u2066-\u2069]/gu, asEscape);
}

export const print = (text: string) => void process.stdout.write(`${inert(text)}\n`);

/** Progress and advice go to stderr, so that stdout can be piped. */
export const say = (text: string) => void process.stderr.write(`${inert(text)}\n`);

export const printJson = (value: unknown) => void process.stdout.write(`${stringifyExact(value, { pretty: true })}\n`);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message || error.name : String(error));

export const printError = (error: unknown) => say(`holdpoint: ${messageOf(error)}`);

export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
}

/** For a command that waits for a decision. */
export const EXIT_CODES = { proceed: 0, revise: 3, stop: 4 } as const;
