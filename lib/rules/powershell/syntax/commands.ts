import { expression, postfix, primary } from "./expressions";
import { NUMBER, type Scanner, VARIABLE } from "./scanner";
import { statement } from "./statements";
import { bareWord } from "./strings";
import { type Argument, type Link, type Node, type Redirect, text } from "./tree";

const ENDS_COMMAND = /[\r\n;|&)}]|$/y;
const PARAMETER = /-[a-z_?][\w-]*(:|(?=[\s&(),;{|}]|$))/iy;
const STARTS_VALUE = /[('"{]|\$\(|@[({'"]/y;
const VARIABLE_ALONE = new RegExp(`${VARIABLE.source}(?=[\\s&(),;{|}>[]|\\.[\\p{L}_$'"(]|::|$)`, "uy");
const STARTS_EXPRESSION = new RegExp(`[$@(['"{!+,-]|${NUMBER.source}`, "iy");

function word(scanner: Scanner): Node {
  const start = scanner.at;
  if (scanner.sees(STARTS_VALUE) || scanner.sees(VARIABLE_ALONE)) return postfix(scanner, primary(scanner), start);
  const splat = scanner.take(/@\w+(:\w+)?(?=[\s&),;|}]|$)/y);
  return splat ? { type: "variable", name: splat.slice(1), splat: true } : bareWord(scanner);
}

function wordOrList(scanner: Scanner): Node {
  const first = word(scanner);
  const items = [first];
  let tight = true;
  for (let comma = scanner.take(/[ \t]*,/y); comma; comma = scanner.take(/[ \t]*,/y)) {
    tight &&= comma === "," && !scanner.sees(/\s/y);
    items.push(word(scanner.lines()));
  }
  return items.length === 1 ? first : { type: "list", items, tight };
}

/** Returns whether there was one. */
function takeRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  const start = scanner.at;
  if (scanner.take(/[1-6*]?>&[12]/y)) return true;
  const operator = scanner.take(/[1-6*]?>>?/y);
  if (operator) redirects.push({ operator, target: word(scanner.space()), span: [start, scanner.at] });
  return operator !== undefined;
}

const withRedirects = (inner: Node, redirects: Redirect[]): Node =>
  redirects.length > 0 ? { type: "redirected", inner, redirects } : inner;

/** After `--%` the rest is passed on as it stands, but for `%NAME%`. */
function verbatimArguments(line: string): Argument[] {
  return (line.match(/("[^"]*"|[^\s"])+/g) ?? []).map((each) => {
    const pieces = each.replaceAll('"', "").split(/%(\w+)%/);
    const parts = pieces.map((piece, at): Node => (at % 2 ? { type: "variable", name: `env:${piece}` } : text(piece)));
    return { value: { type: "template", parts } };
  });
}

function command(scanner: Scanner): Node {
  const start = scanner.at;
  const invoker = scanner.take(/&(?!&)|\.(?=[\s$'"({])/y);
  if (scanner.sees("<") || (!invoker && scanner.sees(/[$@('"{]/y))) scanner.fail();
  const name = invoker ? word(scanner.space()) : bareWord(scanner);
  const args: Argument[] = [];
  const redirects: Redirect[] = [];
  let end = scanner.at;
  while (scanner.space().sees(ENDS_COMMAND) === undefined) {
    if (takeRedirect(scanner, redirects)) continue;
    if (scanner.sees("<")) scanner.fail();
    const verbatim = scanner.take(/--%(?=\s)("[^"\r\n]*"|&(?!&)|[^\r\n|&])*/y);
    const parameter = verbatim ? undefined : scanner.take(PARAMETER);
    if (verbatim) args.push(...verbatimArguments(verbatim.slice(3)));
    else if (parameter?.endsWith(":"))
      args.push({ parameter: parameter.slice(1, -1), value: wordOrList(scanner.space()) });
    else args.push(parameter ? { parameter: parameter.slice(1) } : { value: wordOrList(scanner) });
    // Whether this begins a comment depends on the kind of word before it.
    if (scanner.sees("#")) scanner.fail();
    end = scanner.at;
  }
  return withRedirects({ type: "command", name, args, dotSourced: invoker === ".", span: [start, end] }, redirects);
}

function firstStage(scanner: Scanner): Node {
  if (!scanner.sees(STARTS_EXPRESSION)) return command(scanner);
  const start = scanner.at;
  const target = expression(scanner);
  const operator = scanner.space().take(/([+*/%-]|\?\?)?=/y);
  if (operator)
    return { type: "assignment", target, operator, value: statement(scanner.lines()), span: [start, scanner.at] };
  const redirects: Redirect[] = [];
  while (takeRedirect(scanner.space(), redirects));
  return withRedirects(target, redirects);
}

function pipeline(scanner: Scanner): Node {
  const first = firstStage(scanner);
  const stages = [first];
  while (scanner.takeAhead(/\|(?!\|)/y)) stages.push(command(scanner.lines()));
  return stages.length === 1 ? first : { type: "pipeline", stages };
}

/** Pipelines joined by `&&` or `||`. */
export function chain(scanner: Scanner): Node {
  const first = pipeline(scanner);
  const links: Link[] = [];
  for (let operator = scanner.space().take(/&&|\|\|/y); operator; operator = scanner.space().take(/&&|\|\|/y))
    links.push({ operator, node: pipeline(scanner.lines()) });
  const whole: Node = links.length === 0 ? first : { type: "chain", first, links };
  // A job in the background changes nothing in the shell itself.
  return scanner.sees("&") ? { type: "maybe", body: [whole] } : whole;
}
