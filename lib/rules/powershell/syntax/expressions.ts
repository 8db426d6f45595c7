import { NUMBER, type Scanner, VARIABLE } from "./scanner";
import { scriptBlock, statement, statementsUntil } from "./statements";
import { string, variable } from "./strings";
import { type Node, text } from "./tree";

const NAME = /[\p{L}_][\p{L}\d_]*/uy;

/** From the loosest binding to the tightest. */
const OPERATORS = [
  /-(and|or|xor)\b/iy,
  /-b(and|or|xor)\b/iy,
  /-([ci]?(eq|ne|g[et]|l[et]|(not)?(like|match|contains|in)|replace|split)|join|is(not)?|as|sh[lr])\b/iy,
  /\?\?(?!=)/y,
  /[+-](?![=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];
const UNARY = /-(not|bnot|join|[ci]?split)\b|\+\+|--|[!+,-]/iy;
const STARTS_OPERAND = /[$@(["'{\d!]|-(not|bnot|join|split)\b|-[\d$(]/iy;

/** `commas` is false among a method's arguments, where they part the arguments and make no list. */
export function expression(scanner: Scanner, commas = true): Node {
  const test = binary(scanner, 0, commas);
  if (!scanner.space().take(/\?(?![?.])/y)) return test;
  const yes = scanner.nested(() => expression(scanner.lines(), commas));
  scanner.lines().expect(":");
  const no = scanner.nested(() => expression(scanner.lines(), commas));
  return { type: "operation", operator: "?", operands: [test, yes, no] };
}

function binary(scanner: Scanner, level: number, commas: boolean): Node {
  const pattern = OPERATORS[level];
  if (!pattern) return commas ? list(scanner) : unary(scanner);
  let left = binary(scanner, level + 1, commas);
  for (let operator = scanner.space().take(pattern); operator; operator = scanner.space().take(pattern)) {
    const right = binary(scanner.lines(), level + 1, commas);
    left = { type: "operation", operator: operator.toLowerCase(), operands: [left, right] };
  }
  return left;
}

function list(scanner: Scanner): Node {
  const first = unary(scanner);
  const items = [first];
  while (scanner.space().take(",")) items.push(unary(scanner.lines()));
  return items.length === 1 ? first : { type: "list", items };
}

function unary(scanner: Scanner): Node {
  return scanner.nested((): Node => {
    const start = scanner.at;
    const operator = scanner.take(UNARY)?.toLowerCase();
    if (operator === ",") return { type: "list", items: [unary(scanner.lines())] };
    if (operator) return { type: "operation", operator, operands: [unary(scanner.lines())] };
    if (!scanner.sees("[")) return postfix(scanner, primary(scanner), start);
    const name = typeName(scanner);
    if (scanner.sees(/::|\./y) || !scanner.space().sees(STARTS_OPERAND))
      return postfix(scanner, { type: "type", name }, start);
    return { type: "cast", name, operand: unary(scanner) };
  });
}

/** `[System.Collections.Generic.List[string]]` is "collections.generic.list". */
export function typeName(scanner: Scanner): string {
  scanner.expect(/\[ */y);
  const name = scanner.expect(/[a-z_][\w.+`]*/iy);
  for (let open = 1; open > 0; ) {
    const piece = scanner.expect(/[[\]]|[\w.+`, ]+/y);
    open += piece === "[" ? 1 : piece === "]" ? -1 : 0;
  }
  return name.toLowerCase().replace(/^system\./, "");
}

export function parenthesised(scanner: Scanner): Node {
  scanner.expect("(");
  const inner = statement(scanner.lines());
  scanner.lines().expect(")");
  return inner;
}

function table(scanner: Scanner): Node {
  const entries: [Node, Node][] = [];
  for (;;) {
    while (scanner.lines().take(";"));
    if (scanner.take("}")) return { type: "table", entries };
    const name = scanner.take(/[\p{L}_][\p{L}\d_.-]*/uy);
    const key = name ? text(name) : unary(scanner);
    scanner.space().expect("=");
    entries.push([key, statement(scanner.lines())]);
  }
}

export function primary(scanner: Scanner): Node {
  if (scanner.sees("(")) {
    const inner = parenthesised(scanner);
    // In parentheses an assignment also yields its value.
    return { type: "sequence", body: inner.type === "assignment" ? [inner, inner.target] : [inner] };
  }
  if (scanner.take("$(")) return { type: "sequence", body: statementsUntil(scanner, ")") };
  if (scanner.take("@(")) return { type: "array", body: statementsUntil(scanner, ")") };
  if (scanner.take("@{")) return table(scanner);
  if (scanner.take("{")) return scriptBlock(scanner, "}");
  const name = scanner.take(VARIABLE);
  return name ? variable(name) : (string(scanner) ?? text(scanner.expect(NUMBER)));
}

function methodArguments(scanner: Scanner): Node[] | undefined {
  if (scanner.take("{")) return [scriptBlock(scanner, "}")];
  if (!scanner.take("(")) return undefined;
  const args: Node[] = [];
  if (scanner.lines().take(")")) return args;
  do args.push(expression(scanner.lines(), false));
  while (scanner.lines().take(","));
  scanner.expect(")");
  return args;
}

/** The members, calls and indexes that follow a value. */
export function postfix(scanner: Scanner, value: Node, start: number): Node {
  for (let target = value; ; ) {
    const access = scanner.take(/(::|\??\.)(?=[\p{L}_$'"(])|\.[ \t]*[\r\n]\s*(?=\p{L})/uy);
    if (access) {
      const word = scanner.take(NAME);
      const name = word ? text(word) : primary(scanner);
      const takesArguments = scanner.sees("(") || /^(foreach|where)$/i.test(word ?? "");
      const args = takesArguments ? methodArguments(scanner) : undefined;
      target = { type: "member", target, name, args, isStatic: access === "::", span: [start, scanner.at] };
    } else if (scanner.take(/\??\[/y)) {
      target = { type: "index", target, index: expression(scanner.lines()) };
      scanner.lines().expect("]");
    } else if (target.type !== "text" && scanner.take(/(\+\+|--)(?=[\s;)\]}]|$)/y))
      return { type: "operation", operator: "++", operands: [target] };
    else return target;
  }
}
