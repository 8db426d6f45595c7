import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import { asPath, type Call } from "./call";
import { compiled } from "./compile";
import { ALL_VARIABLES, known, nothing, textOf, toStream, unknown, type Value } from "./value";
import { environmentValue } from "./variables";

// Calls of .NET's own types. A type's name is in lower case, and without "System.".

/** Types whose methods only work out values. */
const PURE =
  /^(string|char|byte|bool(ean)?|u?int\d*|long|double|decimal|float|math|array|enum|object|psobject|pscustomobject|hashtable|ordered|regex|guid|version|semver|uri|uribuilder|random|convert|bitconverter|buffer|tuple|timespan|timezoneinfo|date(time(offset)?|only)|gc|xml|linq\.enumerable|(text|collections|globalization|numerics|security\.principal|management\.automation\.language)\.[\w.`]+|security\.cryptography\.(sha|md5|hmac|random)\w*|diagnostics\.(stopwatch|fileversioninfo)|io\.(path|memorystream|stringreader|stringwriter|driveinfo)|net\.(dns|ipaddress|webutility|webclient|http\.httpclient)|web\.httputility|xml\.xmldocument|threading\.thread|runtime\.interopservices\.runtimeinformation|management\.automation\.(psparser|wildcardpattern))$/;

const pathsOf = ({ cmd }: Call, value: Value | undefined) =>
  (value ?? unknown()).items.map((item) => asPath(item, cmd.site));

function unknownCall({ cmd }: Call, type: string, name: string): Value {
  if (isResolved(type + name)) cmd.unknown([`[${type}]::${name}`]);
  else cmd.risky("unresolved", "Calls a method that cannot be known beforehand");
  return unknown();
}

export function construct(call: Call, type: string, args: Value[]): Value {
  const paths = pathsOf(call, args[0]);
  if (/^io\.(file|directory)info$/.test(type)) return { items: paths, files: true };
  if (type === "io.streamreader") call.cmd.reads(...paths);
  else if (/^io\.(streamwriter|filestream)$/.test(type)) call.cmd.writes(...paths);
  else if (!PURE.test(type)) return unknownCall(call, type, "new");
  return unknown(`(a new ${type})`, ...args);
}

function ofFiles(call: Call, name: string, [first, second]: Value[], isFolder: boolean): Value | undefined {
  const { cmd } = call;
  const paths = pathsOf(call, first);
  if (/^(read|open(read|text))/.test(name)) cmd.reads(...paths);
  else if (/^(get|enumerate)(files|directories|filesystementries)$/.test(name))
    return { items: paths.map((path) => `${path}/**/${second ? textOf(second) : "*"}`), files: true, loose: true };
  else if (name === "delete") call.actsAs("rm", ...(isFolder ? ["-r"] : []), "--", ...paths);
  else if (name === "move" || name === "copy")
    call.actsAs(name === "move" ? "mv" : "cp", "--", ...paths, ...pathsOf(call, second));
  else if (name === "createdirectory") call.actsAs("mkdir", "--", ...paths);
  else if (/^(append|set(attributes|\w+time))/.test(name)) cmd.alters(...paths);
  else if (/^(write|create(text)?$|open)/.test(name)) cmd.writes(...paths);
  else if (!/^(exists|get)/.test(name)) return undefined;
  if (second && /^(write|append)/.test(name)) {
    call.session.show(second, cmd.frame);
    for (const path of paths)
      cmd.fills(path, name.startsWith("write") ? toStream(second) : { downloaded: second.downloaded });
  }
  return unknown("(a file's content)");
}

function ofEnvironment({ cmd }: Call, name: string, [first, second, scope]: Value[]): Value | undefined {
  const variable = first ? textOf(first).toUpperCase() : HOLE;
  if (name === "getenvironmentvariable" && isResolved(variable)) return environmentValue(variable, cmd.frame.state);
  if (/^(get|expand)environmentvariable/.test(name)) return { ...unknown(), secret: ALL_VARIABLES };
  if (name !== "setenvironmentvariable") return /^(get|exit)/.test(name) ? unknown() : undefined;
  if (scope && !/process$/i.test(textOf(scope)))
    cmd.risky("outside", "Changes an environment variable for all later programs");
  cmd.set(variable, second ? textOf(second) : "");
  return nothing();
}

function ofPaths(name: string, args: Value[]): Value | undefined {
  if (name === "gettemppath") return known("/tmp/");
  if (name === "gettempfilename") return known("/tmp/tmp.tmp");
  if (name === "getrandomfilename") return known("0");
  if (name === "getfullpath") return args[0];
  if (name !== "combine") return undefined;
  // A part that is absolute drops those before it.
  const parts = args.map(textOf);
  const from = parts.findLastIndex((part) => /^([\\/]|[a-z]:)/i.test(part));
  return known(parts.slice(Math.max(0, from)).join("/"));
}

export function callStatic(call: Call, type: string, typed: string, args: Value[]): Value {
  const { cmd, session } = call;
  const name = typed.toLowerCase();
  for (const arg of args) session.runBlocks(arg, undefined, cmd.frame);
  if (cmd.args.some((arg) => mentionsHoldpoint(arg, cmd.site)))
    cmd.risky("gate", "Reaches for Holdpoint itself, or its credentials");
  if (name === "new") return construct(call, type, args);
  if (/(^|\.)scriptblock$/.test(type)) return compiled(call, args[0] ?? unknown());
  if (type === "diagnostics.process" && name === "start") cmd.risky("code", "Runs inline code that starts processes");
  else if (type === "console") for (const arg of args) session.show(arg, cmd.frame);
  else if (type === "guid") return known("0");
  else if (/^io\.(file|directory)$/.test(type))
    return ofFiles(call, name, args, type === "io.directory") ?? unknownCall(call, type, typed);
  else if (type === "io.compression.zipfile" && name === "openread") cmd.reads(...pathsOf(call, args[0]));
  else if (type === "environment") return ofEnvironment(call, name, args) ?? unknownCall(call, type, typed);
  else if (type === "io.path") return ofPaths(name, args) ?? unknown();
  else if (!PURE.test(type)) return unknownCall(call, type, typed);
  return unknown(`(a result of ${typed})`, ...(name.startsWith("is") ? [] : args));
}
