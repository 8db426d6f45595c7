import { HOLE } from "@/lib/rules/calls/part";
import { filtersOf, printedBy, type RanCommand } from "../commands";
import type { ShellCommand } from "../commands/flatten";

// What the rest of a command line shows, or hides, of one command's exit code and output.

const EXIT_VARIABLE = new RegExp(`${HOLE}\\$(\\?|PIPESTATUS|\\{PIPESTATUS\\[0\\]\\})|\\$LASTEXITCODE`);

/** The exit code that the next command prints, as in `pytest; echo "exit: $?"`. */
export function echoedExitCode(command: RanCommand, commands: RanCommand[], lines: string[]): number | undefined {
  const filters = filtersOf(command);
  const next = commands[command.index + filters.length + 1];
  const text = (next && !next.needs && !next.conditional && printedBy(next)?.trim()) || "";
  const variable = EXIT_VARIABLE.exec(text);
  if (!variable || (variable[1] === "?" && filters.length > 0)) return undefined;
  const [before, after] = [text.slice(0, variable.index), text.slice(variable.index + variable[0].length)];
  const codes = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((code) => /^\d{1,3}$/.test(code));
  return new Set(codes).size === 1 ? Number(codes[0]) : undefined;
}

/** An `echo` that is seen to have run, and the line of the output where its text stands. */
export type Marker = { command: RanCommand; at: number };

export function markersIn(commands: RanCommand[], lines: string[]): Marker[] {
  const texts = commands.map((command) => printedBy(command)?.trim());
  if (!texts.some(Boolean)) return [];
  const positions = new Map(lines.map((line, at) => [line, at]));
  return commands.flatMap((command, index) => {
    const text = texts[index] ?? "";
    const at = positions.get(text);
    return at !== undefined && texts.indexOf(text) === texts.lastIndexOf(text) ? { command, at } : [];
  });
}

/** The commands that must have succeeded for these to have run. */
export function neededBy(ran: ShellCommand[]): Set<ShellCommand> {
  const needed = new Set<ShellCommand>();
  for (const command of ran)
    for (let { needs } = command; needs && !needed.has(needs); needs = needs.needs) needed.add(needs);
  return needed;
}

/** Whether a filter may have dropped the line that tells of a failure. */
export function mayHaveLostLines(command: RanCommand, lineCount: number): boolean {
  return filtersOf(command).some(({ typed: [name = "", ...args] }) => {
    if (/^(tail|tee|cat)$/.test(name)) return false;
    if (name === "head") return lineCount >= Number(/\d+/.exec(args.join(" "))?.[0] ?? 10);
    return !/^(e?grep|rg)$/.test(name) || args.includes("-v") === args.some((arg) => /fail|error/i.test(arg));
  });
}

/** Whether its output went to a file that nothing in the call shows afterwards. */
export function isSilenced(command: RanCommand, commands: RanCommand[]): boolean {
  const path = (filtersOf(command).at(-1) ?? command).stdout?.path;
  if (path === undefined) return false;
  const name = path.slice(path.lastIndexOf("/") + 1);
  return !commands.slice(command.index + 1).some(({ typed }) => typed.some((word) => word.endsWith(name)));
}
