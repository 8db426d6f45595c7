import { type Test, wildcard } from "../wildcard";
import { SHELLS } from "./dialects";
import { type Meaning, meaningOf, type Operand, type Option } from "./meaning";
import { plainPath, type Spelling } from "./spelling";

const RUNS_POWERSHELL = /^(invoke-expression|pwsh|powershell)$/;

type WantedOption = { typed: string; matchesName: Test; matchesValue?: Test };

type WantedOperand = {
  pattern: string;
  /** Absent for a pattern without a wildcard, which is looked up instead. */
  matches?: Test;
  mayBeSubcommand: boolean;
  /** The rule's `--env prod` may be an option with its value, which a command may spell `--env=prod`. */
  asOption?: WantedOption;
};

function wantedOption({ name, typed }: Option, value: string | undefined): WantedOption {
  return {
    typed,
    matchesName: wildcard(name),
    matchesValue: value === undefined ? undefined : wildcard(value.toLowerCase()),
  };
}

function wantedOperand({ typed, target, after }: Operand): WantedOperand {
  // The refspec `*:*` is about pushes that name both sides, and not about every push.
  const pattern = plainPath(/.:\*$/.test(typed) ? typed : target);
  return {
    pattern,
    matches: pattern.includes("*") ? wildcard(pattern) : undefined,
    mayBeSubcommand: /^[a-z][\w:*-]*$/i.test(pattern),
    asOption: after && wantedOption(after, typed),
  };
}

/** One command of a deny or ask rule. A command meets it if it has all that the rule names, whatever else it has. */
export class Stage {
  readonly program: string;
  readonly #matchesProgram: Test;
  /** `scripts/deploy.sh` is that one file, but `/usr/bin/git` is Git wherever it is installed. */
  readonly #matchesFile?: Test;
  readonly #options: WantedOption[];
  readonly #operands: WantedOperand[];

  constructor(words: string[]) {
    const { program, options, operands } = meaningOf(words);
    const [typed = ""] = words;
    const namesFile = typed.includes("/") && !/^\/(usr\/(local\/)?)?s?bin\/[^/]+$/.test(typed);
    this.program = program;
    this.#matchesProgram = wildcard(program);
    this.#matchesFile = namesFile ? wildcard(plainPath(typed)) : undefined;
    this.#options = options.map((option) => wantedOption(option, option.value));
    this.#operands = operands.map(wantedOperand);
  }

  isMetBy(command: Spelling, isPipedTo = false): boolean {
    return (
      this.#hasProgram(command, isPipedTo) &&
      this.#options.every((option) => this.#hasOption(option, command.meaning)) &&
      this.#hasOperands(command)
    );
  }

  #hasProgram(command: Spelling, isPipedTo: boolean): boolean {
    const { program } = command.meaning;
    if (isPipedTo && SHELLS.has(this.program) && (SHELLS.has(program) || RUNS_POWERSHELL.test(program))) return true;
    if (!this.#matchesProgram(program)) return false;
    const [word = ""] = command.words;
    return !this.#matchesFile || [...command.namesOfPath(word), ...command.located(word)].some(this.#matchesFile);
  }

  #hasOption({ typed, matchesName, matchesValue }: WantedOption, { options, operands }: Meaning): boolean {
    // A rule about any program, such as `* --force`, is not about every `-f`.
    const isIt = (option: Option) =>
      option.typed === typed || (matchesName(option.name) && !(option.guessed && this.program.includes("*")));
    if (!matchesValue) return options.some(isIt);
    return (
      options.some(
        (option) => option.value !== undefined && isIt(option) && matchesValue(option.value.toLowerCase()),
      ) || operands.some((operand) => operand.after && isIt(operand.after) && matchesValue(operand.typed.toLowerCase()))
    );
  }

  #hasOperands(command: Spelling): boolean {
    const { meaning } = command;
    const { subcommandWords = 1, targetsFrom = Number.POSITIVE_INFINITY } = meaning.dialect;
    let from = 0;
    let position = 0;
    let inSubcommand = true;
    for (const { pattern, matches, mayBeSubcommand, asOption } of this.#operands) {
      if (asOption && this.#hasOption(asOption, meaning)) continue;
      const isTarget = position >= targetsFrom;
      inSubcommand &&= mayBeSubcommand && position < subcommandWords;
      position++;
      if (pattern === "*") continue;
      const place = matches
        ? command.names.findIndex((names, index) => index >= from && names.some(matches))
        : (command.placesOf(pattern).find((index) => index >= from) ?? -1);
      if (place === -1) return false;
      // A subcommand comes first, so `git push` is not `git stash push`. Only options' values may stand before it.
      if (inSubcommand && !meaning.operands.slice(from, place).every(({ after }) => after)) return false;
      if (!isTarget) from = place + 1;
    }
    return true;
  }
}
