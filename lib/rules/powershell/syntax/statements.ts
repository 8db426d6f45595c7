import { chain } from "./commands";
import { expression, parenthesised, primary, typeName } from "./expressions";
import { Scanner, VARIABLE } from "./scanner";
import { bareWord } from "./strings";
import type { Block, Node, Parameter } from "./tree";

const keywords = (names: string) => new RegExp(`(${names.replaceAll(" ", "|")})(?=[\\s({;})]|$)`, "iy");

const KEYWORD = keywords(
  "if foreach for while do switch try trap function filter return throw exit break continue using class enum data workflow configuration",
);
const NAMED_BLOCK = /(begin|process|end|clean|dynamicparam)\s*(?=\{)/iy;
const ELSE_IF = keywords("elseif");
const ELSE = keywords("else");
const FINALLY = keywords("finally");
const IN = /in(?![\w-])/iy;
const WHILE = keywords("while until");

/** Throws Unreadable, or a RangeError if the script nests too deeply. */
export const parsePowerShell = (source: string): Block => scriptBlock(new Scanner(source), undefined);

/** Reads statements up to the closing bracket, or to the end if there is none. */
export function statementsUntil(scanner: Scanner, closing: ")" | "}" | undefined): Node[] {
  const body: Node[] = [];
  for (;;) {
    while (scanner.lines().take(";"));
    if (closing ? scanner.take(closing) : scanner.isAtEnd) return body;
    const start = scanner.at;
    const node = scanner.take(NAMED_BLOCK) ? maybe(scanner) : statement(scanner);
    body.push({ span: [start, scanner.at], ...node });
    const endsInBrace = scanner.source.slice(start, scanner.at).trimEnd().endsWith("}");
    if (!scanner.space().take(/[\r\n;&]/y) && !endsInBrace && scanner.sees(/[)}]|$/y) === undefined) scanner.fail();
  }
}

const maybe = (scanner: Scanner): Node => ({ type: "maybe", body: braces(scanner) });
const test = (scanner: Scanner): Node => ({ type: "test", body: [parenthesised(scanner.lines())] });

function braces(scanner: Scanner): Node[] {
  scanner.lines().expect("{");
  return scanner.nested(() => statementsUntil(scanner, "}"));
}

/** Returns the type's name, for one that is a type. Its arguments go to `found`, since a block among them runs. */
function attribute(scanner: Scanner, found: Node[]): string | undefined {
  if (!scanner.take(/\[[\w.]+\(/y)) return typeName(scanner);
  while (!scanner.lines().take(/\)\s*\]/y))
    if (!scanner.take(/[a-z]\w*|[=,]/iy)) found.push({ type: "test", body: [expression(scanner, false)] });
  return undefined;
}

function parameterList(scanner: Scanner, found: Node[]): Parameter[] {
  const parameters: Parameter[] = [];
  while (!scanner.lines().take(")")) {
    let isSwitch = false;
    while (scanner.lines().sees("[")) isSwitch = attribute(scanner, found) === "switch" || isSwitch;
    const name = scanner.expect(VARIABLE).slice(1);
    parameters.push({
      name,
      isSwitch,
      initial: scanner.takeAhead("=") ? expression(scanner.lines(), false) : undefined,
    });
    scanner.takeAhead(",");
  }
  return parameters;
}

export function scriptBlock(scanner: Scanner, closing: "}" | undefined): Block {
  const found: Node[] = [];
  while (scanner.lines().sees(/\[(CmdletBinding|OutputType|Alias)\(/iy)) attribute(scanner, found);
  const parameters = scanner.take(/param\s*\(/iy) ? parameterList(scanner, found) : [];
  return { type: "block", parameters, body: [...found, ...statementsUntil(scanner, closing)] };
}

function functionStatement(scanner: Scanner): Node {
  const name = scanner.lines().expect(/[\w:.-]+/y);
  const found: Node[] = [];
  const parameters = scanner.takeAhead("(") ? parameterList(scanner, found) : [];
  scanner.lines().expect("{");
  const block = scriptBlock(scanner, "}");
  return {
    type: "function",
    name: name.replace(/^\w+:/, ""),
    block: { type: "block", parameters: [...parameters, ...block.parameters], body: [...found, ...block.body] },
  };
}

function ifStatement(scanner: Scanner): Node {
  const when = parenthesised(scanner.lines());
  const body: Node[] = [
    { type: "test", body: [when] },
    { type: "maybe", body: braces(scanner), when },
  ];
  while (scanner.takeAhead(ELSE_IF)) body.push({ type: "maybe", body: [test(scanner), ...braces(scanner)] });
  if (scanner.takeAhead(ELSE)) body.push(maybe(scanner));
  return { type: "sequence", body };
}

function forEachStatement(scanner: Scanner): Node {
  scanner.lines().expect("(");
  const name = scanner.lines().expect(VARIABLE).slice(1);
  scanner.lines().expect(IN);
  const of = statement(scanner.lines());
  scanner.lines().expect(")");
  return { type: "loop", each: { name, of }, body: braces(scanner) };
}

function forStatement(scanner: Scanner): Node {
  scanner.lines().expect("(");
  const clauses = statementsUntil(scanner, ")");
  // Any clause may be left out, so each is read both before the loop and in it.
  const header: Node = { type: "test", body: clauses.map((clause) => ({ type: "maybe", body: [clause] })) };
  return { type: "sequence", body: [header, { type: "loop", body: [...braces(scanner), header] }] };
}

function switchStatement(scanner: Scanner): Node {
  while (scanner.lines().take(/-(regex|wildcard|exact|casesensitive)\b/iy));
  const of = parenthesised(scanner);
  const body: Node[] = [];
  scanner.lines().expect("{");
  while (!scanner.lines().take("}")) {
    if (scanner.take(";")) continue;
    body.push({ type: "test", body: [scanner.sees(/[('"{]/y) ? primary(scanner) : bareWord(scanner)] }, maybe(scanner));
  }
  return { type: "loop", each: { name: "_", of }, body };
}

function tryStatement(scanner: Scanner): Node {
  const body = [maybe(scanner)];
  while (scanner.takeAhead(/catch(?=[\s[{])/iy)) {
    while (scanner.lines().sees("[")) {
      typeName(scanner);
      scanner.takeAhead(",");
    }
    body.push(maybe(scanner));
  }
  if (scanner.takeAhead(FINALLY)) body.push(...braces(scanner));
  return { type: "sequence", body };
}

function byKeyword(scanner: Scanner, keyword: string): Node {
  switch (keyword) {
    case "if":
      return ifStatement(scanner);
    case "foreach":
      return forEachStatement(scanner);
    case "for":
      return forStatement(scanner);
    case "while":
      return { type: "loop", body: [test(scanner), ...braces(scanner)] };
    case "do": {
      const body = braces(scanner);
      scanner.lines().expect(WHILE);
      return { type: "loop", body: [...body, test(scanner)] };
    }
    case "switch":
      return switchStatement(scanner);
    case "try":
      return tryStatement(scanner);
    case "trap":
      if (scanner.lines().sees("[")) typeName(scanner);
      return { type: "block", parameters: [], body: braces(scanner) };
    case "function":
    case "filter":
      return functionStatement(scanner);
    case "using":
      scanner.expect(/ +namespace +[\w.]+/iy);
      return { type: "sequence", body: [] };
    case "break":
    case "continue":
      scanner.take(/ +\w+/y);
      return { type: "sequence", body: [] };
    case "return":
    case "throw":
    case "exit":
      return { type: "sequence", body: scanner.space().sees(/[\r\n;)}]|$/y) === undefined ? [chain(scanner)] : [] };
    default:
      scanner.at -= keyword.length;
      return scanner.fail();
  }
}

export function statement(scanner: Scanner): Node {
  scanner.take(/:\w+\s+(?=(foreach|for|while|do|switch)\b)/iy);
  const keyword = scanner.take(KEYWORD)?.toLowerCase();
  return scanner.nested(() => (keyword ? byKeyword(scanner, keyword) : chain(scanner)));
}
