import { type Scanner, VARIABLE } from "./scanner";
import { statementsUntil } from "./statements";
import { type Node, text } from "./tree";

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: " ", a: " ", b: " ", e: " ", f: " ", v: " " };

export const variable = (source: string): Node => ({
  type: "variable",
  name: source.slice(1).replace(/^\{(.*)\}$/s, "$1"),
});

function escaped(scanner: Scanner): string {
  const code = scanner.take(/u\{[\da-f]{1,5}\}/iy);
  if (code) return String.fromCodePoint(Number.parseInt(code.slice(2, -1), 16) || 32);
  const character = scanner.expect(/[\s\S]/y);
  return ESCAPES[character] ?? character;
}

/** An escape, a variable or a `$(…)`, as strings and bare words both have them. */
function expansion(scanner: Scanner): Node | undefined {
  if (scanner.take("`")) return text(escaped(scanner));
  if (scanner.take("$(")) return { type: "sequence", body: statementsUntil(scanner, ")") };
  const name = scanner.take(VARIABLE);
  if (name) return variable(name);
  if (scanner.sees("${")) scanner.fail();
  return scanner.take("$") ? text("$") : undefined;
}

function joined(parts: Node[]): Node {
  const values = parts.flatMap((part) => (part.type === "text" ? part.value : []));
  return values.length === parts.length ? text(values.join("")) : { type: "template", parts };
}

function expandable(scanner: Scanner, end: RegExp, literal: RegExp): Node {
  const parts: Node[] = [];
  while (!scanner.take(end)) parts.push(expansion(scanner) ?? text(scanner.expect(literal).replace(/^""$/, '"')));
  return joined(parts);
}

function verbatim(scanner: Scanner): Node {
  let value = "";
  while (!scanner.take(/'(?!')/y)) value += scanner.take("''") ? "'" : scanner.expect(/[^']+/y);
  return text(value);
}

function quoted(scanner: Scanner): Node | undefined {
  if (scanner.take("'")) return verbatim(scanner);
  return scanner.take('"') ? expandable(scanner, /"(?!")/y, /""|[^"`$]+/y) : undefined;
}

export function string(scanner: Scanner): Node | undefined {
  const opening = scanner.take(/@['"][ \t]*(\r\n?|\n)/y);
  if (!opening) return quoted(scanner);
  if (scanner.take(`${opening[1]}@`)) return text("");
  if (opening[1] === '"') return expandable(scanner, /(\r\n?|\n)"@/y, /[^\r\n`$]+|[\r\n]/y);
  return text(scanner.expect(/[\s\S]*?[\r\n]'@/y).replace(/(\r\n?|\n)'@$/, ""));
}

/** A word of a command that does not begin with a quote. */
export function bareWord(scanner: Scanner): Node {
  const start = scanner.at;
  const parts: Node[] = [];
  while (scanner.sees(/[ \t\r\n&(),;{|}>]|`[\r\n]|$/y) === undefined)
    parts.push(quoted(scanner) ?? expansion(scanner) ?? text(scanner.expect(/[^ \t\r\n&(),;{|}>'"`$]+/y)));
  if (scanner.at === start) scanner.fail();
  const word = joined(parts);
  return word.type === "text" ? { ...word, bare: true } : word;
}
