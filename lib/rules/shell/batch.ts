import { altering, writing } from "@/lib/rules/calls/file-access";
import { HOLE } from "@/lib/rules/calls/part";
import { isWindows } from "@/lib/rules/calls/site";
import { Invocation } from "./invocation";
import { copyState, mergeState, type Stream } from "./state";

// A line for cmd.exe. Its own commands are respelt as those of Bash that do the same. Loops and blocks are not read.

const TOKEN = /&&|\|\||[&|\n]|\d?>&\d|\d?>>?|<|(?:"[^"\n]*"?|\^.|[^\s&|<>"^])+/g;
const SWITCHES = /^(\/-?[a-z?](:[a-z-]*)?)+$/i;

const unquoted = (token: string) => token.replace(/"([^"]*)"?|\^(.)/g, "$1$2");

function expanded(line: string, { frame, walk }: Invocation): string {
  return line.replace(/%([^%\s]+)%|!(\w+)!/g, (_, name: string | undefined, delayed: string) => {
    const value = name === undefined ? undefined : frame.state.variables.get(name.toUpperCase());
    walk.spendOnText(value?.length ?? 0);
    return value ?? `${HOLE}$${name ?? delayed}`;
  });
}

/** The command of Bash that does the same. */
function respelt([typed = "", ...args]: string[]): string[] {
  // As in `rd/s/q`, a switch needs no space before it.
  const [, name = typed, attached] = /^(del|erase|rd|rmdir|dir|copy|move|cd)(\/.*)$/i.exec(typed) ?? [];
  const switches = [attached ?? [], args.filter((arg) => SWITCHES.test(arg))].flat();
  const operands = args.filter((arg) => !switches.includes(arg));
  const paths = operands.flatMap((operand) => operand.split(/[,;]/));
  const recursive = /\/s/i.test(switches.join(""));
  switch (name.toLowerCase()) {
    case "del":
    case "erase":
      // Given a folder, it deletes the files in it.
      return [
        "rm",
        ...(recursive ? ["-r", "-f"] : []),
        "--",
        ...paths.map((path) => (/[^\\/.]\.\w+$|\.env$|\*/.test(path) ? path : `${path}/*`)),
      ];
    case "rd":
    case "rmdir":
      return recursive ? ["rm", "-r", "-f", "--", ...paths] : ["rmdir", "--", ...paths];
    case "copy":
      return ["cp", "--", ...operands, ...(operands.length === 1 ? ["."] : [])];
    case "move":
      return ["mv", "--", ...operands];
    case "ren":
    case "rename":
      return ["mv", "--", operands[0] ?? HOLE, `${operands[0]}/../${operands[1]}`];
    case "md":
    case "mkdir":
      return ["mkdir", "--", ...paths];
    case "mklink":
      return ["ln", "--", ...operands.toReversed()];
    case "type":
      return ["cat", "--", ...paths];
    case "cd":
    case "chdir":
    case "pushd":
      return operands.length > 0 ? ["cd", "--", operands.join(" ")] : ["pwd"];
    case "set":
      return args.join().includes("=")
        ? ["export", operands.join(" ").replace(/^[^=]*/, (key) => key.toUpperCase())]
        : ["printenv", ...args];
    case "call":
      return respelt(args);
    case "start": {
      // Its switches and the window's title come before the command.
      const at = args.findIndex((arg) => arg !== "" && !/^\/\w+$|\s/.test(arg));
      return respelt(args.slice(Math.max(0, at)));
    }
    case "dir":
    case "cls":
    case "rem":
    case "title":
    case "pause":
    case "timeout":
    case "echo.":
      return ["true"];
    case "find":
      return ["grep", ...operands];
    default:
      return [typed.replaceAll("\\", "/"), ...args];
  }
}

const CONDITION = /^if (\/i )?(not )?((exist|defined|errorlevel) \S+|\S+==\S+) /i;

/** Drops `if exist FILE` and its like, since the command may run either way. */
function withoutCondition(words: string[]): string[] {
  const condition = CONDITION.exec(words.map((word) => word.replace(/\s/g, "_")).join(" "))?.[0];
  return condition ? words.slice(condition.split(" ").length - 1) : words;
}

function redirect(cmd: Invocation, operator: string, file: string): void {
  if (/^nul$/i.test(file)) return;
  const change = operator.endsWith(">>") ? altering : writing;
  for (const path of cmd.paths(file)) cmd.add({ ...change(path, cmd.site), redirect: true, incidental: true });
  cmd.fills(file, {});
}

function runSimple(cmd: Invocation, tokens: string[], stdin: Stream | undefined): Stream {
  const { walk, site } = cmd;
  const plain = (token: string) => (isWindows(site) ? unquoted(token) : unquoted(token).replaceAll("\\", "/"));
  const words: string[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] ?? "";
    if (token === "<") cmd.reads(plain(tokens[++index] ?? HOLE));
    else if (/^\d?>>?$/.test(token)) redirect(cmd, token, plain(tokens[++index] ?? HOLE));
    else if (!/^\d?>&/.test(token)) words.push(plain(token));
  }
  const [first, ...args] = withoutCondition(words);
  if (first === undefined) return {};
  const typed = [first.replace(/^[@,;=]+/, ""), ...args];
  if (/^(if|for|else|goto)$|^\(|[,;=]/i.test(typed[0] ?? "")) {
    cmd.risky("unparsable", "Gives cmd a loop or a block, which Holdpoint cannot read");
    return {};
  }
  const frame = { ...cmd.frame, stdin };
  const command = walk.record(typed, frame);
  const same = respelt(typed);
  command.spellings.push(same);
  return walk.command(same, frame, command);
}

export function runBatchLine(outer: Invocation, line: string): void {
  const { walk } = outer;
  walk.spendOnSource(line);
  outer.read();
  const state = copyState(outer.frame.state);
  const cmd = new Invocation(walk, outer.command, { ...outer.frame, state, readers: undefined });
  let tokens: string[] = [];
  let stdin: Stream | undefined;
  for (const token of [...(expanded(line, cmd).match(TOKEN) ?? []), "&"]) {
    if (!/^(&&?|\|\|?|\n)$/.test(token)) {
      tokens.push(token);
      continue;
    }
    const before = copyState(state);
    const output = runSimple(cmd, tokens, stdin);
    if (token === "||" || /^if$/i.test(tokens[0] ?? "")) mergeState(state, before);
    outer.output.downloaded ||= output.downloaded;
    stdin = token === "|" ? output : undefined;
    tokens = [];
  }
}
