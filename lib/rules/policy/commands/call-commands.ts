import type { Part, SimpleCommand } from "@/lib/rules/calls/part";
import type { Site } from "@/lib/rules/calls/site";
import { coverage } from "./covers";
import { type CommandPattern, commandPattern } from "./pattern";
import { Spelling } from "./spelling";

/** A distinct spelling, the commands that can be spelt so, and those of them that were typed so. */
type Entry = { spelling: Spelling; commands: SimpleCommand[]; typedBy: SimpleCommand[] };

/** The commands of one call. A command may have thousands of parts and recur in a loop, but meets each rule only once. */
export class CallCommands {
  readonly #spellings: Entry[];

  constructor(parts: readonly Part[], site: Site) {
    const distinct = new Map<string, Entry>();
    for (const command of new Set(parts.flatMap((part) => part.command ?? []))) {
      for (const words of command.spellings) {
        const key = JSON.stringify([command.cwds, words]);
        const entry = distinct.get(key) ?? {
          spelling: new Spelling(words, command.cwds, site),
          commands: [],
          typedBy: [],
        };
        entry.commands.push(command);
        if (words === command.spellings[0]) entry.typedBy.push(command);
        distinct.set(key, entry);
      }
    }
    this.#spellings = [...distinct.values()];
  }

  #where(test: (spelling: Spelling) => boolean): SimpleCommand[] {
    return this.#spellings.filter(({ spelling }) => test(spelling)).flatMap(({ commands }) => commands);
  }

  /** The commands that meet the last stage, and are fed by commands that meet the others. More may stand between them. */
  #meeting({ stages }: CommandPattern): SimpleCommand[] {
    let reached: SimpleCommand[] = [];
    for (const [index, stage] of stages.entries()) {
      const meeting = this.#where((spelling) => stage.isMetBy(spelling, index > 0));
      reached = index === 0 ? meeting : meeting.filter(feedsFrom(reached));
      if (reached.length === 0) break;
    }
    return reached;
  }

  /** The parts whose command a deny or ask rule describes. */
  met(text: string, parts: readonly Part[]): Part[] {
    const found = new Set(
      readingsOf(text).flatMap((pattern) => [
        ...this.#where((spelling) => pattern.matchesStart(spelling.text)),
        ...this.#meeting(pattern),
      ]),
    );
    return found.size === 0 ? [] : parts.filter(({ command }) => command && found.has(command));
  }

  /** The parts that an allow rule covers. Only a command as it was typed counts, and never its redirects. */
  covered(text: string, parts: readonly Part[]): Part[] {
    const patterns = readingsOf(text);
    const found = new Map<SimpleCommand, (part: Part) => boolean>();
    for (const { spelling, typedBy } of this.#spellings) {
      const coversPart = typedBy.length > 0 && patterns.map((pattern) => coverage(pattern, spelling)).find(Boolean);
      if (coversPart) for (const command of typedBy) found.set(command, coversPart);
    }
    return found.size === 0
      ? []
      : parts.filter((part) => part.command && !part.redirect && found.get(part.command)?.(part));
  }
}

function readingsOf(text: string): CommandPattern[] {
  const pattern = commandPattern(text);
  return pattern.inPowerShell ? [pattern, pattern.inPowerShell] : [pattern];
}

/** A test of whether a command gets the output of any of `sources`. */
function feedsFrom(sources: SimpleCommand[]): (command: SimpleCommand) => boolean {
  // For each index, the first source at or after it.
  const nextSource: number[] = [];
  for (const { index } of sources.toSorted((a, b) => a.index - b.index))
    while (nextSource.length <= index) nextSource.push(index);
  return ({ fedBy }) => fedBy.some(([from, to]) => (nextSource[from] ?? to) < to);
}
