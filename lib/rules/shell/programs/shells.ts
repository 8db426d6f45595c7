import { HOLE } from "@/lib/rules/calls/part";
import { startsShell } from "@/lib/rules/calls/sensitive";
import { judgeInlineCode } from "../inline-code";
import type { Invocation, Program } from "../invocation";
import { Options } from "../options";
import { showEnvironment } from "../printed-secrets";
import { runFile } from "../scripts";
import { type Family, risk, wrapper } from "./table";

/** An interpreter that was given no code runs what it is fed. */
export function runStdin(cmd: Invocation, language: "shell" | "other"): void {
  const { stdin } = cmd.frame;
  if (stdin?.downloaded) cmd.risky("downloaded", "Runs code straight from the network");
  else if (stdin?.text === undefined) cmd.risky("unresolved", `Feeds ${cmd.name} code that cannot be known beforehand`);
  else if (language === "shell") cmd.script(stdin.text, { stdin: undefined });
  else judgeInlineCode(cmd, stdin.text);
}

export const isStdin = (file: string | undefined) => file === undefined || /^(-|\/dev\/(stdin|fd\/0))$/.test(file);

function shell(cmd: Invocation): void {
  const options = new Options(
    cmd.args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, "-")),
    "-o -O --rcfile --init-file",
    { stopAtOperand: true },
  );
  const [first, ...args] = options.rest;
  if (options.has("-c")) cmd.script(first ?? HOLE);
  else if (options.has("-n")) cmd.check();
  else if (first === undefined || isStdin(first) || options.has("-s")) runStdin(cmd, "shell");
  else runFile(cmd, first, args, "shell");
}

/** Files that only set up a tool chain. */
const ACTIVATES =
  /(\/bin\/activate(\.\w+)?|\/\.(cargo\/env|bashrc|zshrc|profile|bash_profile|zprofile)|\/(nvm|sdkman-init|asdf|conda|nix(-daemon)?)\.sh)$/;

function source(cmd: Invocation): void {
  const [file, ...args] = cmd.args;
  if (file === undefined || isStdin(file)) return runStdin(cmd, "shell");
  // Running a start-up file prints none of its tokens.
  if (!cmd.paths(file).every((path) => startsShell(path, cmd.site))) cmd.reads(file);
  if (!ACTIVATES.test(`/${file}`) || cmd.paths(file).some((path) => cmd.walk.files.has(path)))
    runFile(cmd, file, args, "shell");
  else if (file.includes("activate")) cmd.set("VIRTUAL_ENV", file);
}

function env(cmd: Invocation): void {
  const options = cmd.leadingOptions("-u --unset -C --chdir -S --split-string");
  const inner = cmd.with([], options.value("-C --chdir") ?? ".");
  const words = options.rest.filter((word, index) => word !== "-" || index > 0);
  for (let match = /^(\w+)=(.*)$/s.exec(words[0] ?? ""); match; match = /^(\w+)=(.*)$/s.exec(words[0] ?? "")) {
    inner.set(match[1] ?? "", match[2] ?? "");
    words.shift();
  }
  if (options.values("-u --unset").some((name) => name.startsWith("HOLDPOINT_")))
    cmd.risky("gate", "Unsets Holdpoint's settings");
  const split = options.value("-S --split-string");
  if (split !== undefined) inner.script([split, ...words].join(" "));
  else if (words.length === 0) showEnvironment(cmd);
  else inner.run(words);
}

function xargs(cmd: Invocation): void {
  const options = cmd.leadingOptions("-I -J -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file");
  const { stdin } = cmd.frame;
  const fed = options.has("-a --arg-file") ? undefined : (stdin?.paths ?? stdin?.text);
  const items = fed?.trim().split(/\s+/) ?? [`${HOLE}(its input)`];
  const mark = options.value("-I -J --replace") ?? (options.has("-i --replace") ? "{}" : undefined);
  const words = options.rest.length > 0 ? options.rest : ["echo"];
  if (mark) cmd.walk.spendOnText((words.join(" ").split(mark).length - 1) * (fed?.length ?? 0));
  cmd.run(mark ? words.map((word) => word.replaceAll(mark, items.join(" "))) : [...words, ...items], {
    stdin: undefined,
    repeats: true,
  });
  cmd.output.text = undefined;
}

/** Joins its operands into one line of shell, as `watch` does. */
const runsLine =
  (valued: string): Program =>
  (cmd) =>
    cmd.script(cmd.leadingOptions(valued).rest.join(" "));

/** Runs each operand as a line of shell. */
const runsEach =
  (valued: string): Program =>
  (cmd) => {
    cmd.read();
    for (const line of cmd.options(valued).operands) cmd.script(line.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
  };

/** With `-c` a line of shell, and otherwise a command after one operand. */
const runsEither =
  (valued: string): Program =>
  (cmd) => {
    const rest = cmd.leadingOptions(`${valued} -c --command`).rest.slice(1);
    const line =
      cmd.leadingOptions(`${valued} -c --command`).value("-c --command") ??
      (/^(-c|--command)$/.test(rest[0] ?? "") ? rest[1] : undefined);
    return line === undefined ? cmd.run(rest) : cmd.script(line);
  };

function elevated(cmd: Invocation): void {
  cmd.risky("privilege", "Runs with another user's rights");
  const { rest } = cmd.leadingOptions("-u -g -h -p -C -D -R -T -U --user --group");
  const line = cmd.options("-c --command").value("-c --command");
  const start = rest.findIndex((word) => !/^\w+=/.test(word));
  cmd.suspect(
    () => (/^(su|runuser)$/.test(cmd.name) && line ? cmd.script(line) : cmd.run(start === -1 ? [] : rest.slice(start))),
    true,
  );
}

/** These run in the shell itself, so that a `cd` under them lasts. */
function inSameShell(cmd: Invocation): void {
  const options = cmd.leadingOptions("-a");
  cmd.run(cmd.name === "command" && options.has("-v -V") ? ["which", ...options.rest] : options.rest, {
    state: cmd.frame.state,
  });
}

export const shells: Family = {
  "sh bash zsh dash ksh ash fish": shell,
  "csh tcsh osascript expect": risk("unparsable", "Runs code in a language that Holdpoint cannot read"),
  "source .": source,
  eval: (cmd) => cmd.script(cmd.args.join(" "), { state: cmd.frame.state }),
  "command builtin exec": inSameShell,
  env,
  xargs,
  parallel: (cmd) => {
    const { rest } = cmd.leadingOptions("-j -n -N -S --jobs");
    const end = rest.findIndex((word) => word.startsWith(":::"));
    if (end === 0 || rest.length === 0) return cmd.risky("unresolved", "Runs commands that it reads from a list");
    return cmd.script(`${(end === -1 ? rest : rest.slice(0, end)).join(" ").replace(/\{[^}]*\}/g, "$ITEM")} $ITEM`, {
      repeats: true,
    });
  },
  "timeout gtimeout": wrapper("-k -s --kill-after --signal", 1),
  "nohup setsid unbuffer chronic busybox noglob valgrind": wrapper(),
  time: (cmd) => {
    cmd.writes(...cmd.leadingOptions("-f -o").values("-o"));
    wrapper("-f -o")(cmd);
  },
  "nice ionice stdbuf caffeinate xvfb-run strace ltrace": wrapper("-n -c -i -o -e -t -w -s -p"),
  "taskset chrt": wrapper("", 1),
  "flock script": runsEither("-w -E --timeout"),
  watch: runsLine("-n --interval"),
  "hyperfine concurrently": (cmd) => {
    const valued = "-w --warmup -r --runs -n --names -m -M --export-json --export-markdown";
    runsEach(valued)(cmd);
    for (const line of cmd.options(valued).values("--prepare --setup --cleanup")) cmd.script(line);
  },
  "sudo doas su runuser pkexec chroot nsenter unshare": elevated,
};
