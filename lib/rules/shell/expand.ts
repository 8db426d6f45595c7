import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { assign, type ShellState, type Stream } from "./state";

/** `substitute` classes a nested script, and says what is known of its output. */
export type Expansion = {
  state: ShellState;
  substitute(script: ParsedScript | undefined): Stream;
  spendOnText(characters: number): void;
};

const MAX_ALTERNATIVES = 64;
const MAX_VALUE_LENGTH = 100_000;
/** Marks where an unquoted value splits into words. Like HOLE, it cannot be in a command. */
const SPLIT = "\0\0\0";

const hole = (source: string) => HOLE + source.slice(0, 80);

function variable(name: string, source: string, { state, spendOnText }: Expansion): string {
  const value = name === "PWD" && state.cwds.length === 1 ? state.cwds[0] : state.variables.get(name);
  if (value === undefined || value.length > MAX_VALUE_LENGTH) return hole(source);
  spendOnText(value.length);
  return value;
}

/** As in `${file%.gif}` and `${file%.*}`. The value may be a loop's pattern, so its own ending must be spelt out. */
function withoutEnding(value: string, { text }: Word): string | undefined {
  const ending = text === ".*" ? /\.\w+$/.exec(value)?.[0] : /^[\w.-]+$/.exec(text)?.[0];
  return ending && isResolved(value) && value.endsWith(ending) ? value.slice(0, -ending.length) : undefined;
}

/** Classes every substitution under a node whose value does not matter. */
export function visitSubstitutions(node: SyntaxNode, expansion: Expansion): void {
  if (
    node.type === "CommandExpansion" ||
    node.type === "ProcessSubstitution" ||
    node.type === "ArithmeticCommandExpansion"
  ) {
    expansion.substitute(node.script);
  } else forEachChild(node, (child) => visitSubstitutions(child, expansion));
}

function valueOfPart(part: WordPart, expansion: Expansion): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return joinParts(part.parts, expansion);
    case "SimpleExpansion":
      return variable(part.text.slice(1), part.text, expansion);
    case "CommandExpansion": {
      const { text, paths } = expansion.substitute(part.script);
      expansion.spendOnText((text ?? paths ?? "").length);
      return text?.replace(/\n$/, "") ?? paths ?? hole(part.text);
    }
    case "ParameterExpansion": {
      visitSubstitutions(part, expansion);
      const { operation } = part;
      const plain =
        !operation ||
        (operation.type === "Default" &&
          /[-?]$/.test(operation.operator) &&
          expansion.state.variables.get(part.parameter));
      if (plain && !part.prefix && !part.index) return variable(part.parameter, `$${part.parameter}`, expansion);
      if (operation?.type === "Remove" && operation.operator === "%" && !part.prefix && !part.index)
        return withoutEnding(variable(part.parameter, part.text, expansion), operation.operand) ?? hole(part.text);
      if (operation?.type === "Default" && operation.operator.endsWith("="))
        assign(expansion.state, part.parameter, undefined);
      return hole(part.text);
    }
    default:
      visitSubstitutions(part, expansion);
      if (part.type === "ArithmeticExpansion") return "0";
      if (part.type === "ExtendedGlob") return "*";
      return part.type === "ProcessSubstitution" || /[$`]/.test(part.text) ? hole(part.text) : part.text;
  }
}

export function joinParts(parts: readonly WordPart[], expansion: Expansion): string {
  return parts.map((part) => valueOfPart(part, expansion)).join("");
}

/** A word as one value, as in an assignment. */
export function expandValue(word: Word, expansion: Expansion): string {
  return word.parts ? joinParts(word.parts, expansion) : word.value;
}

function alternatives(part: WordPart, expansion: Expansion): string[] {
  const value = valueOfPart(part, expansion);
  if (part.type === "BraceExpansion") {
    if (/^\{-?\d+\.\.-?\d+(\.\.\d+)?\}$/.test(value)) return ["0"];
    return /^\{[^{}"'\\\0]*\}$/.test(value) && value.includes(",") ? value.slice(1, -1).split(",") : [hole(part.text)];
  }
  const splits = /^(Simple|Parameter|Command)Expansion$/.test(part.type);
  if (splits && expansion.state.assigned.has("IFS")) return [hole(part.text)];
  return [splits && isResolved(value) ? value.replace(/\s+/g, SPLIT) : value];
}

/** A word as the arguments that it becomes. */
export function expandWord(word: Word, expansion: Expansion): string[] {
  if (!word.parts) return [word.value];
  let values = [""];
  for (const part of word.parts) {
    const endings = alternatives(part, expansion);
    values =
      values.length * endings.length > MAX_ALTERNATIVES
        ? [hole(word.text)]
        : values.flatMap((start) => endings.map((ending) => start + ending));
  }
  if (values.length > 1) expansion.spendOnText(values.reduce((sum, value) => sum + value.length, 0));
  const quoted = word.parts.some((part) => part.type.endsWith("Quoted"));
  return values.flatMap((value) => value.split(SPLIT)).filter((value) => value !== "" || quoted);
}
