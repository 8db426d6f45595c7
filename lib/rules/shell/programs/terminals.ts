import { HOLE, isResolved } from "@/lib/rules/calls/part";
import type { Program } from "../invocation";
import { type Family, installsGlobally } from "./table";

const TMUX_READS =
  /^(ls|lsw|lsp|list-\w+|capture-pane|capturep|has|has-session|display|display-message|show|show-options|show-window-options|info|-ls)$/;

/** What is typed into a pane is held, since the pane may be on another machine. A new session's command can be read. */
const multiplexer: Program = (cmd) => {
  const [name = "", ...args] = cmd.name === "tmux" ? cmd.leadingOptions("-L -S").rest : cmd.args;
  // After `;` another command follows, and a format runs what is in `#(…)`.
  const single = !cmd.leadingOptions("-L -S").has("-c -f -C") && cmd.args.every((arg) => !/;$|#\(/.test(arg));
  if (single && TMUX_READS.test(name) && args.every((arg, index) => isResolved(arg) || args[index - 1] === "-t"))
    return cmd.read();
  const options = cmd.with(args).leadingOptions("-s -n -x -y -c -t -F");
  if (single && cmd.name === "tmux" && /^new(-session)?$/.test(name) && options.hasOnly("-d -s -n -x -y -c -P -F")) {
    const there = cmd.with(args, options.value("-c"));
    cmd.add({ class: "change" });
    return options.rest.length === 1 ? there.script(options.rest[0] ?? HOLE) : there.run(options.rest);
  }
  return cmd.risky(/^kill/.test(name) ? "process" : "code", "Controls another terminal, where Holdpoint cannot see");
};

const wsl: Program = (cmd) => {
  if (/^(-l|--list|--status)$/.test(cmd.args[0] ?? "")) return cmd.read();
  const options = cmd.leadingOptions("-d --distribution -u --user --cd");
  if (!options.hasOnly("-d --distribution -u --user --cd -e --exec")) return installsGlobally(cmd);
  if (options.has("-u --user")) cmd.risky("privilege", "Runs with another user's rights");
  const inHome = options.rest[0] === "~";
  const words = options.rest.slice(inHome ? 1 : 0);
  const there = cmd.with(words, inHome ? "~" : options.value("--cd"));
  if (words.length === 0) return there.run(["sh"]);
  if (options.has("-e --exec")) return there.run(words);
  // Without -e, a shell reads the words again.
  if (words.length === 1) return there.script(words.join(" "));
  there.run(words);
  if (words.some((word) => /[;&|<>`$]/.test(word))) cmd.suspect(() => there.script(words.join(" ")), true);
};

export const terminals: Family = { "tmux screen": multiplexer, wsl };
