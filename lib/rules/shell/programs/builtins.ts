import { posix } from "node:path";
import { HOLE, isResolved, wordSet } from "@/lib/rules/calls/part";
import type { Invocation, Program } from "../invocation";
import { showEnvironment, showText } from "../printed-secrets";
import { assign, EXITS_ON_FAILURE } from "../state";
import { changeFolder } from "./change-folder";
import { type Family, read } from "./table";

/** Programs whose arguments are only ever text, so that naming Holdpoint in them touches nothing. */
export const TEXT_ONLY = wordSet("echo printf grep egrep fgrep rg ag git test [");

const prints =
  (output: (cmd: Invocation) => string | undefined): Program =>
  (cmd) => {
    cmd.read();
    cmd.output.text = output(cmd);
  };

function echo(cmd: Invocation): void {
  showText(cmd, cmd.args.join(" "));
  cmd.read();
  const words = cmd.args.filter((arg, index) => index > 0 || !/^-[neE]+$/.test(arg));
  const text = words.join(" ").replaceAll("\\n", "\n");
  // A format or an escape could spell anything.
  cmd.output.text = text.includes("\\") || (cmd.name === "printf" && text.includes("%")) ? undefined : text;
  if (cmd.name === "printf" && cmd.args[0] === "-v") assign(cmd.frame.state, cmd.args[1] ?? "", undefined);
}

function declare(cmd: Invocation): void {
  const { operands } = cmd.options();
  if (operands.length === 0 && !cmd.options().has("-f -F")) return showEnvironment(cmd);
  if (cmd.options().has("-p")) return showEnvironment(cmd, operands);
  cmd.read();
  for (const operand of operands) {
    const equals = operand.indexOf("=");
    const value = cmd.options().hasOnly("-x -r -g") ? operand.slice(equals + 1) : HOLE;
    if (equals > 0) cmd.set(operand.slice(0, equals), value);
  }
}

function forget(cmd: Invocation): void {
  for (const name of [...cmd.args, "REPLY"]) assign(cmd.frame.state, name, undefined);
  // In `find … | while read file`, the name stands for each of the files.
  const [only, another] = cmd.args.filter((arg) => arg !== "-r");
  if (cmd.name === "read" && only && another === undefined) assign(cmd.frame.state, only, cmd.frame.stdin?.paths);
  if (cmd.args.some((name) => name.startsWith("HOLDPOINT_"))) cmd.risky("gate", "Unsets Holdpoint's settings");
  cmd.read();
}

function makeTemporary(cmd: Invocation): void {
  const options = cmd.options("-p --suffix");
  const [template = "tmp.XXXXXX"] = options.operands;
  const path = posix.join(
    options.value("-p --tmpdir") ?? (options.has("-t") || options.operands.length === 0 ? "/tmp" : ""),
    template,
  );
  cmd.writes(path);
  cmd.output.text = path;
}

const ofOnePath = (part: (path: string) => string) =>
  prints(({ args }) => (args.length === 1 && isResolved(args[0] ?? HOLE) ? part(args[0] ?? "") : undefined));

export const builtins: Family = {
  ": true false test [ sleep wait exit return break continue shift jobs type hash umask ulimit shopt setopt clear tput yes let expr bc dirs disown unalias":
    read,
  "echo printf": echo,
  "cd pushd popd": changeFolder,
  "export declare typeset local readonly": declare,
  "read unset mapfile readarray getopts": forget,
  set: (cmd) => {
    if (cmd.args.some((arg) => /^-[a-z]*e/.test(arg))) cmd.frame.state.variables.set(EXITS_ON_FAILURE, "");
    if (cmd.args.length === 0) showEnvironment(cmd);
    else cmd.read();
  },
  printenv: (cmd) => showEnvironment(cmd, cmd.options().operands),
  pwd: prints((cmd) => cmd.folder),
  "seq nproc": prints(() => "0"),
  date: (cmd) =>
    cmd.options("-d -r").has("-s --set")
      ? cmd.risky("privilege", "Sets the clock")
      : prints(() => (cmd.args.join().includes("/") ? undefined : "0"))(cmd),
  which: prints(({ args }) => (args.length === 1 ? args[0] : undefined)),
  dirname: ofOnePath(posix.dirname),
  basename: ofOnePath(posix.basename),
  mktemp: makeTemporary,
  // An alias's code runs later, where it cannot be seen, so it is classed now.
  alias: (cmd) => {
    cmd.read();
    for (const arg of cmd.args.filter((each) => each.includes("="))) cmd.script(arg.slice(arg.indexOf("=") + 1));
  },
  trap: (cmd) => cmd.script(cmd.options().operands[0]?.replace(/^-$/, "") ?? ""),
};
