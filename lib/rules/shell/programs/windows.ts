import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { runBatchLine } from "../batch";
import type { Invocation, Program } from "../invocation";
import { runFile } from "../scripts";
import { copyState } from "../state";
import { transfer } from "./files";
import { type Family, installsGlobally, read, risk, showsSecrets } from "./table";

function runPowerShell(cmd: Invocation, source: string | undefined): void {
  cmd.read();
  if (source === undefined || !isResolved(source))
    return cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  const frame = {
    ...cmd.frame,
    state: copyState(cmd.frame.state),
    stdin: undefined,
    readers: undefined,
    isDiscarded: false,
  };
  Object.assign(cmd.output, cmd.walk.powerShell(source, frame));
}

function runInput(cmd: Invocation): void {
  if (cmd.frame.stdin?.downloaded) cmd.risky("downloaded", "Runs code straight from the network");
  else runPowerShell(cmd, cmd.frame.stdin?.text);
}

function decoded(encoded = HOLE): string | undefined {
  return /^[A-Za-z\d+/]+={0,2}$/.test(encoded) ? Buffer.from(encoded, "base64").toString("utf16le") : undefined;
}

const VALUED = /^(ex|ep$|w|o|if$|inp|config|custom|settings|psc|v)/;

function powerShell(outer: Invocation): void {
  let cmd = outer;
  const { args } = outer;
  for (let index = 0; index < args.length; index++) {
    const option = /^(?:--?|\/)([a-z]+)$/i.exec(args[index] ?? "")?.[1]?.toLowerCase();
    const rest = args.slice(option ? index + 1 : index);
    const [first = HOLE, ...others] = rest;
    // Without an option, Windows PowerShell takes a command, and the newer one a file.
    const isFile = option ? "file".startsWith(option) : /^pwsh/i.test(cmd.name) && !/\s/.test(first);
    if (option && /^(v|version|h|help)$/.test(option) && rest.length === 0) return cmd.read();
    if (isFile) return first === "-" ? runInput(cmd) : runFile(cmd, first.replaceAll("\\", "/"), others, "other");
    if (!option || "command".startsWith(option))
      return first === "-" ? runInput(cmd) : runPowerShell(cmd, rest.join(" "));
    if (option === "cwa" || option === "commandwithargs") return runPowerShell(cmd, first);
    if (option === "ec" || "encodedcommand".startsWith(option)) return runPowerShell(cmd, decoded(first));
    if (/^(wd|wo)/.test(option)) cmd = cmd.with(args, first);
    if (VALUED.test(option)) index++;
  }
  return runInput(cmd);
}

function commandPrompt(cmd: Invocation): void {
  // Git Bash needs the slash doubled.
  const at = cmd.args.findIndex((arg) => /^\/\/?[ckr]$/i.test(arg));
  const words = cmd.args.slice(at + 1);
  // cmd takes the quotes off a line that begins with one, unless they are around a program's path.
  const keepsQuotes = (word: string, index: number) => index > 0 || /^[a-z]:.*\.(exe|cmd|bat)$/i.test(word);
  const line = words.map((word, index) => (/\s/.test(word) && keepsQuotes(word, index) ? `"${word}"` : word)).join(" ");
  if (at === -1 || !isResolved(line)) return cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  return runBatchLine(cmd, line);
}

const switchesOf = ({ args }: Invocation) => args.filter((arg) => /^\/\/?[a-z]+(:.*)?$/i.test(arg));

function copyTree(cmd: Invocation): void {
  const switches = switchesOf(cmd);
  const has = (names: RegExp) => switches.some((each) => names.test(each));
  const [source = HOLE, target = "."] = cmd.args.filter((arg) => !switches.includes(arg));
  if (has(/\/l$/i)) return cmd.read();
  transfer(cmd, [source], target);
  cmd.reads(source);
  if (has(/\/(mir|purge)$/i)) cmd.deletes([target], true);
  if (has(/\/move?$/i)) cmd.deletes([source], true);
}

const changesSystem = risk("privilege", "Changes the system itself");

const readsIf =
  (pattern: RegExp, otherwise: Program): Program =>
  (cmd) =>
    (pattern.test(cmd.args.join(" ")) ? read : otherwise)(cmd);

export const windows: Family = {
  "pwsh powershell": powerShell,
  cmd: commandPrompt,
  "robocopy xcopy": copyTree,
  reg: readsIf(/^query /i, changesSystem),
  schtasks: readsIf(/^(\/+query\b|$)/i, risk("outside", "Changes scheduled jobs")),
  netsh: readsIf(/^(\w+ ){1,3}show (?!.*key=)/i, changesSystem),
  wmic: readsIf(/^(?!.*\b(call|delete|set|create)\b).*\b(get|list)\b/i, changesSystem),
  icacls: readsIf(/^[^/]*$/, risk("privilege", "Changes who owns or may use files")),
  setx: risk("outside", "Changes an environment variable for all later programs"),
  "runas gsudo": risk("privilege", "Runs with another user's rights"),
  "takeown diskpart bcdedit vssadmin wevtutil dism sfc regsvr32": changesSystem,
  msiexec: installsGlobally,
  cmdkey: showsSecrets,
};
