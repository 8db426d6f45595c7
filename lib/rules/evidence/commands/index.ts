import { commandsIn } from "@/lib/rules/calls/command-argument";
import { HOLE, type Part } from "@/lib/rules/calls/part";
import { inOwnFolder, type Site, siteOf } from "@/lib/rules/calls/site";
import { isShellTool, shellLanguage } from "@/lib/rules/calls/tool-names";
import { finishesWithin, processorMs } from "@/lib/rules/shell/time-limit";
import { classShell, isShortAndFlat } from "@/lib/rules/shell/walk";
import { isJsonObject } from "@/lib/text/json";
import type { RecordedCall, StepRecord } from "../record";
import { flatten, type ShellCommand } from "./flatten";
import { programName } from "./inner-command";
import { fromPowerShell } from "./powershell";

export type RanCommand = ShellCommand & {
  /** The program that does the work, and its arguments: `pytest -x` for `uv run python -m pytest -x`. */
  words: string[];
  /** That program, without its folder. */
  name: string;
  /** Its place among the call's commands. */
  index: number;
  /** What the rules for calls make of it. */
  parts: Part[];
};

const MAX_LENGTH = 256 * 1024;
/** A usual command takes a thousandth of this. */
const MAX_MS = 100;
const MAX_MS_FOR_A_STEP = 2_000;
/** Longer words are messages and inline code, which say nothing of what kind of command it is. */
const MAX_WORD_LENGTH = 400;
const MAX_WORDS = 200;

export const runsCommands = ({ tool }: RecordedCall) =>
  isShellTool(tool) || /shell|pwsh|bash|terminal|(run|exec|execute)_?(command|cmd)/i.test(tool);

function flattenWithinLimits(line: string | string[], language: string, site: Site): ShellCommand[] | undefined {
  const text = [line].flat().join(" ");
  if (text.length > MAX_LENGTH || text.includes(HOLE)) return undefined;
  let commands: ShellCommand[] | undefined;
  function read(): void {
    const asShell = language === "powershell" ? fromPowerShell(text) : line;
    if (asShell !== undefined) commands = flatten(asShell, site);
  }
  try {
    if (isShortAndFlat(text)) read();
    else finishesWithin(MAX_MS, read);
  } catch (error) {
    if ((error as Error).name !== "RangeError") throw error;
  }
  return commands;
}

function withMeaning(
  command: ShellCommand,
  site: Site,
  { index, share }: { index: number; share: number },
): RanCommand {
  const plain = command.typed.slice(0, MAX_WORDS).map((word) =>
    word
      .slice(0, MAX_WORD_LENGTH)
      .replaceAll(HOLE, "")
      .replace(/\.bat$/i, ""),
  );
  const parts = plain.length > 0 ? classShell(plain, { ...site, cwd: command.cwd }, share) : [];
  const innermost = parts.findLast((part) => part.command && !part.guessed)?.command;
  const words = innermost?.index ? (innermost.spellings[0] ?? []) : command.typed;
  // The same object, since other commands point to it.
  return Object.assign(command, { words, name: programName(words[0]), index, parts });
}

/** `commands` is absent if the call could not be read. */
const known = new WeakMap<RecordedCall, { workspace?: string; commands?: RanCommand[] }>();

function lineOf(call: RecordedCall): string | string[] | undefined {
  const [line] = runsCommands(call) || call.verification ? commandsIn(call.args) : [];
  // The rules for calls take a project's `bin/test` for the shell's own `test`, which only reads.
  return call.class !== "read" || String(line).includes("bin/test") ? line : undefined;
}

/** The simple commands of a call to a shell, in order. None for a call that only reads, or that cannot be read. */
export function commandsOf(call: RecordedCall, workspace?: string): RanCommand[] {
  const earlier = known.get(call);
  if (earlier && earlier.workspace === workspace) return earlier.commands ?? [];
  const line = lineOf(call);
  if (line === undefined) return [];
  const args = isJsonObject(call.args) ? call.args : {};
  const site = inOwnFolder(args, siteOf({ ...call, workspace }));
  const found = flattenWithinLimits(line, shellLanguage(call.tool, args, site), site);
  const commands = found?.map((command, index) => withMeaning(command, site, { index, share: 1 / found.length }));
  known.set(call, { workspace, commands });
  return commands ?? [];
}

export const isQuickToRead = (call: RecordedCall): boolean => isShortAndFlat(String(lineOf(call) ?? ""));

/**
 * Reads a step's commands ahead of `commandsOf`, newest first, and returns how many could not be read. Long ones share
 * one limit on time, since thousands that each stay within their own would still stall the server.
 */
export function readCommandsAhead({ calls, workspace }: StepRecord): number {
  let spentMs = 0;
  for (const call of calls.toReversed()) {
    const line = lineOf(call);
    if (line === undefined) continue;
    if (isShortAndFlat(String(line))) commandsOf(call, workspace);
    else if (spentMs > MAX_MS_FOR_A_STEP) known.set(call, { workspace });
    else {
      const before = processorMs();
      commandsOf(call, workspace);
      spentMs += processorMs() - before;
    }
  }
  return calls.filter((call) => known.has(call) && !known.get(call)?.commands).length;
}

/** The commands that its output passes through. */
export const filtersOf = ({ pipe }: ShellCommand): ShellCommand[] => pipe?.stages.slice(pipe.stage + 1).flat() ?? [];

/** What an `echo` or a `printf` prints. Where only the shell knows a value, the text holds a HOLE. */
export function printedBy({ typed: [name, ...args] }: ShellCommand): string | undefined {
  const unescaped = (text: string) => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  if (name === "printf") {
    const [format = "", ...values] = args;
    if (format === "%s\\n") return values.map((value) => `${value}\n`).join("");
    let next = 0;
    return unescaped(format).replace(/%./g, (mark) => (mark === "%%" ? "%" : (values[next++] ?? "")));
  }
  if (name !== "echo") return undefined;
  const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args[0] ?? "") : "";
  const text = args.slice(flags ? 1 : 0).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

const HARDLY_FAILS = /^(cd|pushd|popd|echo|printf|export|set|source|\.|true|:|exit|sleep|pwd|tail|head|tee|mkdir|)$/;

/** Those to which the failure of the whole call could be due. */
export const suspectsAmong = (commands: RanCommand[]) =>
  commands.filter(({ canFailCall, name }) => canFailCall && !HARDLY_FAILS.test(name));
