import { type Part, wordSet } from "@/lib/rules/calls/part";
import { findProgram } from "@/lib/rules/shell/programs";
import { wildcard } from "../wildcard";
import { CARRY_CODE } from "./dialects";
import { type Meaning, meaningOf, type Operand } from "./meaning";
import type { CommandPattern } from "./pattern";
import type { Spelling } from "./spelling";

// Whether an allow rule covers a command. The command must match as typed, and a `*` never stands for a force, a deletion
// or a further target that the rule does not name. In doubt it does not match.

const DRASTIC_OPTION = /force|delete|destroy|prune|purge|remove|overwrite/;
const DRASTIC_WORDS =
  wordSet(`rm rmi rmdir rb del delete remove unlink shred rmtree destroy drop dropdb truncate prune purge
  wipe erase clean clear flush flushall flushdb terminate uninstall unpublish force`);
/** A subcommand may be several words, as in `gcloud compute instances delete`. */
const MAX_SUBCOMMAND_WORDS = 4;

function drasticOptions({ options, dialect }: Meaning): string[] {
  return options.map(({ name }) => name).filter((name) => DRASTIC_OPTION.test(name) || dialect.sweeping.has(name));
}

/** The words that say what a command does, and so not a branch that happens to be called `remove-banner`. */
function drasticWords({ program, options, operands, dialect }: Meaning): string[] {
  const verbs = operands.slice(0, Math.min(dialect.targetsFrom ?? MAX_SUBCOMMAND_WORDS, MAX_SUBCOMMAND_WORDS));
  const texts = CARRY_CODE.has(program)
    ? [...operands.map(({ typed }) => typed), ...options.map(({ value = "" }) => value)]
    : [
        ...verbs.map(({ typed }) => typed).filter((word) => /^[\w:-]+$/.test(word)),
        ...options.filter(({ name }) => /^(-X|--request|--method)$/.test(name)).map(({ value = "" }) => value),
      ];
  return [program, ...texts].flatMap(plainWords).filter((word) => DRASTIC_WORDS.has(word));
}

const plainWords = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);

function namesAllThatIsDrastic(rule: Meaning, words: string[], command: Meaning): boolean {
  const namedOptions = drasticOptions(rule).map(wildcard);
  const namedWords = new Set([...words.flatMap(plainWords), ...drasticWords(rule)]);
  return (
    drasticOptions(command).every((name) => namedOptions.some((matches) => matches(name))) &&
    drasticWords(command).every((word) => namedWords.has(word))
  );
}

/** `git *` does not name `git restore`, which discards work although no word of it says so. */
function namesTheDeed(rule: Meaning, { program, dialect, operands }: Meaning): boolean {
  if (rule.program.replace(/\*$/, "") !== program) return false;
  const subcommand = operands.find(({ after }) => !after)?.typed;
  return !dialect.subcommandWords || rule.operands.some(({ typed }) => typed.replace(/\*$/, "") === subcommand);
}

const climbs = (word: string) => /(^|[\\/])\.\.([\\/]|$)/.test(word);
const hostOf = (word: string) => /^\w+:\/\/([^/?#]*)/.exec(word)?.[1]?.replace(/.*@/, "");

/** `build/*` does not stand for `build/../src`, nor `https://*.example.com/*` for another host. */
function standsFor(pattern: string): (word: string) => boolean {
  const matches = wildcard(pattern);
  const host = hostOf(pattern);
  return (word) =>
    matches(word) &&
    (pattern === "*" || !climbs(word) || climbs(pattern)) &&
    (host === undefined || wildcard(host)(hostOf(word) ?? ""));
}

function valuesByOption({ options, operands }: Meaning): [name: string, value: string][] {
  return [
    ...options.flatMap(({ name, value }): [string, string][] => (value === undefined ? [] : [[name, value]])),
    ...operands.flatMap(({ after, typed }): [string, string][] => (after ? [[after.name, typed]] : [])),
  ];
}

/** Giving one of these again adds to it. Any other may replace the value that the rule names. */
const ADDING_OPTIONS = wordSet("--header --label --field --raw-field --message");

/** The rule's options must be options in the command too, and keep their values: no second `-n` may move it elsewhere. */
function keepsOptions(rule: Meaning, command: Meaning): boolean {
  const named = valuesByOption(rule).map(([name, value]) => ({ name, matches: standsFor(value) }));
  return (
    rule.options.every(
      (wanted) =>
        command.options.some(({ name, typed }) => name === wanted.name || typed === wanted.typed) ||
        wanted.typed.includes("*"),
    ) &&
    valuesByOption(command).every(([name, value]) => {
      const wanted = named.filter((each) => each.name === name);
      return wanted.length === 0 || ADDING_OPTIONS.has(name) || wanted.some(({ matches }) => matches(value));
    })
  );
}

/** The patterns for a command's operands. A last `*` leaves the rest open, unless it is part of a target or a value. */
function operandPatterns(rule: Meaning, words: string[], command: Meaning): string[] {
  const patterns = rule.operands.map(({ target }) => target);
  const last = words.at(-1) ?? "";
  if (!last.endsWith("*") || patterns.at(-1) === "*") return patterns;
  const { program, dialect } = command;
  const beforeTargets = dialect.targetsFrom ?? dialect.subcommandWords ?? (findProgram(program) ? 1 : 0);
  const endsOnSubcommand = rule.operands.at(-1)?.typed === last && patterns.length <= beforeTargets;
  const isOpen = words.length === 1 || endsOnSubcommand || /^(-[\w-]*)?\*$/.test(last);
  return isOpen ? [...patterns, "*"] : patterns;
}

/** How many operands a last `*` may stand for. Where each is a separate target, that is one target, or none after a named one. */
function roomAfter(taken: number, { dialect }: Meaning): number {
  return dialect.targetsFrom === undefined ? Number.POSITIVE_INFINITY : Math.max(0, dialect.targetsFrom + 1 - taken);
}

function reachesNoFurther(patterns: string[], command: Meaning): boolean {
  const { operands } = command;
  // The numbers of operands that the patterns so far can account for.
  let taken = [0];
  for (const [index, pattern] of patterns.entries()) {
    if (pattern === "*" && index === patterns.length - 1)
      return taken.some((count) => operands.length - count <= roomAfter(count, command));
    const matches = standsFor(pattern);
    const fits = (operand: Operand | undefined) => operand !== undefined && matches(operand.target);
    const next = new Set(pattern === "*" ? taken : []);
    for (const count of taken) if (fits(operands[count])) next.add(count + 1);
    // `build/*` names every target that it matches. A set's loop also visits what is added on the way.
    if (pattern !== "*" && pattern.includes("*"))
      for (const count of next) if (fits(operands[count])) next.add(count + 1);
    taken = [...next];
  }
  return taken.includes(operands.length);
}

/** A rule is written without quotes, so in `psql -c SELECT *` two of its words may stand for one of the command's. */
function regrouped(words: string[], command: string[]): string[] {
  let grouped = words;
  for (const word of command.filter((each) => each.includes(" ")).slice(0, words.length)) {
    const [start = ""] = word.split(" ", 1);
    const from = grouped.findIndex((each, index) => index > 0 && each !== "*" && wildcard(each)(start));
    const matchesUpTo = (_: string, to: number) => to > from && wildcard(grouped.slice(from, to + 1).join(" "))(word);
    const to = from === -1 ? -1 : grouped.findIndex(matchesUpTo);
    if (to !== -1) grouped = grouped.toSpliced(from, to - from + 1, grouped.slice(from, to + 1).join(" "));
  }
  return grouped;
}

/** A refspec with a `*` pushes many branches, which a bare `*` in the rule does not name. */
const pushesByGlob = ({ program, operands }: Meaning, patterns: string[]) =>
  program === "git" &&
  operands[0]?.typed === "push" &&
  operands.some(
    ({ target }) => target.includes("*") && !patterns.some((each) => each !== "*" && wildcard(each)(target)),
  );

/** Which parts of a command a pattern covers, or nothing if it covers none. */
export function coverage(pattern: CommandPattern, spelling: Spelling): ((part: Part) => boolean) | undefined {
  if (!spelling.resolved || !pattern.matchesWhole(spelling.text)) return undefined;
  if (!pattern.words.some((word) => word.includes("*"))) return () => true;

  const command = spelling.typedMeaning;
  const words = regrouped(pattern.words, spelling.words);
  const rule = words === pattern.words ? pattern.meaning : meaningOf(words, "as typed");
  const patterns = operandPatterns(rule, words, command);
  const staysWithin =
    namesAllThatIsDrastic(rule, words, command) &&
    keepsOptions(rule, command) &&
    reachesNoFurther(patterns, command) &&
    !pushesByGlob(command, patterns);
  if (!staysWithin) return undefined;
  const named = namesTheDeed(rule, command);
  return ({ hazard }) => named || (hazard !== "delete" && hazard !== "history");
}
