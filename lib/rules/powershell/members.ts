import { isResolved } from "@/lib/rules/calls/part";
import type { Frame } from "@/lib/rules/shell/invocation";
import { changeInPlace } from "./assign";
import { Call } from "./call";
import { fetches } from "./cmdlets/web";
import { compiled } from "./compile";
import { callStatic } from "./dotnet";
import type { Session } from "./session";
import type { Of } from "./syntax/tree";
import { ALL_VARIABLES, known, nothing, OWN_PROCESS, someOf, textOf, together, unknown, type Value } from "./value";

export function propertyOf(value: Value, name: string): Value {
  const { table, files, secret } = value;
  const entry = [...(table ?? [])].find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  if (entry) return entry;
  if (table && /^keys$/i.test(name)) return someOf(known(...table.keys()));
  if (files && /^(fullname|path|pspath|providerpath)$/i.test(name)) return value;
  if (files && /^(name|basename|extension)$/i.test(name)) return { items: ["*"], files: true, loose: true };
  if (/^id$/i.test(name) && value.items.join() === OWN_PROCESS) return value;
  const hides = /^(length|count)$/i.test(name) || (secret === ALL_VARIABLES && /^(name|keys?)$/i.test(name));
  return unknown(`(its ${name})`, hides ? undefined : value);
}

/** Methods of texts, numbers, dates, collections and readers. The type of an object is not known, so names must do. */
const ANSWERS = /^(contains\w*|(starts|ends)with|equals|compareto|(last)?indexof\w*|is[a-z]+|has[a-z]+|gettype)$/;
const HARMLESS =
  /^(to[a-z\d]+|get(?!response|request)\w*|try(get|parse)\w*|read\w*|trim\w*|pad(left|right)|split|substring|replace\w*|match(es)?|nextmatch|normalize|format|clone|peek|next\w*|movenext|computehash|select(singlenode|nodes)|add(days|hours|minutes|seconds|milliseconds|months|years)|subtract|close|dispose|flush|refresh|wait(forexit)?|reset|loadxml|find\w*)$/;
const CHANGES_OBJECT =
  /^(add(range)?|insert(range)?|remove(at|all|range|child)?|clear|push|pop|enqueue|dequeue|sort|reverse|append(line|format|child)?|set(_item|value|attribute)|createelement|write(line)?)$/;

export function callMethod(call: Call, target: Value, typed: string, args: Value[]): Value {
  const { cmd, session } = call;
  const name = typed.toLowerCase();
  const [first = unknown(), second] = args;
  if (/^(foreach|where)$/.test(name) && first.blocks?.length) {
    const output = session.runBlocks(first, target, cmd.frame);
    return name === "where" ? someOf(target) : output;
  }
  for (const arg of args) session.runBlocks(arg, undefined, cmd.frame);
  if (/^invoke(returnasis)?$/.test(name) && target.blocks?.length)
    return session.runBlocks(target, undefined, cmd.frame);
  if (/^(invokescript|newscriptblock|addscript|expandstring)$/.test(name)) return compiled(call, first);
  if (/^download(string|data|file)|^get(string|bytearray|stream)?async$/.test(name))
    return fetches(call, first.items, "GET", [], second?.items);
  if (/^upload|^(post|put|patch|delete|send)async$/.test(name)) return fetches(call, first.items, "POST", []);
  if (name === "delete") cmd.deletes(target.items, args.length > 0);
  else if (name === "moveto") call.actsAs("mv", "--", ...target.items, ...first.items);
  else if (name === "copyto" && target.files) call.actsAs("cp", "--", ...target.items, ...first.items);
  else if (name === "save") cmd.writes(...first.items);
  else if (name === "load") cmd.reads(...first.items);
  else if (/^(kill|terminate|closemainwindow)$/.test(name)) call.actsAs("kill", ...target.items);
  else if (/^(start|stop|restart)$/.test(name) && /stopwatch|StartNew/i.test(textOf(target))) return nothing();
  else if (/^execute(nonquery|reader|scalar)/.test(name)) cmd.risky("database", "Runs SQL that cannot be seen");
  else if (ANSWERS.test(name)) return unknown();
  else if (/^(trim|tostring)$/.test(name) && args.length === 0)
    return { ...target, items: target.items.map((item) => item.trim()) };
  else if (CHANGES_OBJECT.test(name)) return nothing();
  else if (!isResolved(name)) cmd.risky("unresolved", "Calls a method that cannot be known beforehand");
  else if (!HARMLESS.test(name)) cmd.unknown([`.${typed}()`]);
  return unknown(`(a result of ${typed})`, target, ...args);
}

export function member(session: Session, node: Of<"member">, frame: Frame): Value {
  const target = session.evaluate(node.target, frame);
  const name = textOf(session.evaluate(node.name, frame));
  const args = node.args?.map((arg) => session.evaluate(arg, frame));
  if (!args) return node.isStatic ? unknown(`::${name}`) : propertyOf(target, name);

  const type = node.target.type === "type" ? node.target.name : textOf(target);
  const cmd = session.invocation([node.isStatic ? `[${type}]::${name}` : `.${name}`, ...together(args).items], frame);
  const call = new Call(session, cmd, new Map(), undefined);
  cmd.read();
  if (node.isStatic) return callStatic(call, type, name, args);
  const result = callMethod(call, target, name, args);
  if (CHANGES_OBJECT.test(name.toLowerCase())) changeInPlace(session, node.target, frame);
  // A text's `Remove` and `Insert` give a new one.
  return /^(remove|insert|pop|dequeue)$/i.test(name) ? unknown("(a value)", target) : result;
}
