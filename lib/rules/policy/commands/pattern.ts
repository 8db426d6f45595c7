import { type Command, parse, type Word } from "unbash";
import { type Test, wildcard } from "../wildcard";
import { withPlainCmdlets } from "./cmdlet-rules";
import { type Meaning, meaningOf } from "./meaning";
import { Stage } from "./stage";

/** What keeps a pattern from being a plain command. */
export type Construct = "list" | "pipeline" | "redirect" | "assignment" | "expansion" | "quotes";

/** A rule's `command`, read once. */
export type CommandPattern = {
  /** Apart at white space, quotes and all. */
  words: string[];
  meaning: Meaning;
  /** Whether it matches a command's words, joined by spaces. */
  matchesWhole: Test;
  /** The same, but further words may follow, and the pattern's quotes may be taken as quotes. */
  matchesStart: Test;
  /** Its commands as a shell would read them, several for a pipeline. None if it is anything else. */
  stages: Stage[];
  constructs: ReadonlySet<Construct>;
  /** The same rule as PowerShell would read it, if that differs. */
  inPowerShell?: CommandPattern;
};

const anyOf = (patterns: string[]): Test => {
  const tests = [...new Set(patterns)].map(wildcard);
  return (text) => tests.some((test) => test(text));
};

function wordsOf(command: Command, constructs: Set<Construct>): string[] {
  if (command.redirects.length > 0) constructs.add("redirect");
  if (command.prefix.some(({ type }) => type === "Assignment")) constructs.add("assignment");
  const plain = (word: Word) => {
    if (/["']/.test(word.text)) constructs.add("quotes");
    if (/\$[\w{(]|`/.test(word.text)) constructs.add("expansion");
    return word.value.replace(/^\$(HOME|\{HOME\})(?=\/|$)/, "~");
  };
  return [command.name ?? [], command.args].flat().map((word) => (word.type === "Word" ? plain(word) : word.text));
}

/** A pattern that is no valid shell, such as `python *os.system(*`, can still match as text. */
function stagesOf(text: string, constructs: Set<Construct>): string[][] {
  const { commands, errors } = parse(text);
  const [statement, another] = commands;
  if (errors?.length || !statement) return [];
  const node = statement.command;
  if (another || node.type === "AndOr") constructs.add("list");
  const nodes = node.type === "Pipeline" ? node.commands : [node];
  if (nodes.length > 1) constructs.add("pipeline");
  const stages = nodes.flatMap((each) => (each.type === "Command" ? [wordsOf(each, constructs)] : []));
  const isPlain = (["list", "redirect", "assignment"] as const).every((construct) => !constructs.has(construct));
  return isPlain && stages.length === nodes.length ? stages : [];
}

function readPattern(command: string): CommandPattern {
  const text = command.replace(/\s+/g, " ");
  const words = text.split(" ");
  const constructs = new Set<Construct>();
  const stages = stagesOf(command, constructs);
  const whole = (pattern: string) => [pattern, pattern.replace(/ \*$/, "")];
  const unquoted = stages.length === 1 ? (stages[0]?.join(" ") ?? text) : text;
  return {
    words,
    meaning: meaningOf(words, "as typed"),
    matchesWhole: anyOf(whole(text)),
    matchesStart: anyOf([text, unquoted].flatMap((pattern) => [...whole(pattern), `${pattern} *`])),
    stages: stages.map((stage) => new Stage(stage)),
    constructs,
  };
}

const MAX_REMEMBERED = 5_000;
const remembered = new Map<string, CommandPattern>();

/** Rules are loaded anew for each call, so a pattern is remembered by its text. */
export function commandPattern(command: string): CommandPattern {
  const known = remembered.get(command);
  if (known) return known;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const pattern = readPattern(command);
  const respelt = withPlainCmdlets(command);
  if (respelt !== command) pattern.inPowerShell = readPattern(respelt);
  remembered.set(command, pattern);
  return pattern;
}
