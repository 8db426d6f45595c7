import { isResolved } from "@/lib/rules/calls/part";
import type { Program } from "../invocation";
import { runUnknown } from "../scripts";
import { change, type Family, localChange, read, subcommands, withOption } from "./table";

/** Shows what is in the files that it names. */
const showsFiles: Program = (cmd) => {
  cmd.read();
  cmd.reads(...cmd.options().operands);
};

/** Reads when its arguments match, and can otherwise change the system. */
const readsWith =
  (pattern: RegExp): Program =>
  (cmd) =>
    pattern.test(cmd.args.join(" ")) ? cmd.read() : runUnknown(cmd);

const archiver: Program = (cmd) => {
  const [verb = "", archive = ".", ...files] = cmd.options().operands;
  if (/^[lt]$/.test(verb)) return cmd.read();
  if (/^[xe]$/.test(verb)) return cmd.change(cmd.args.find((arg) => /^-o./.test(arg))?.slice(2));
  if (verb !== "a" || cmd.args.includes("-sdel")) return runUnknown(cmd);
  cmd.writes(archive);
  return cmd.reads(...files);
};

/** A line that runs the shell or names another file may be mere text to insert, but that cannot be told from here. */
const lineEditor: Program = (cmd) => {
  const script = cmd.frame.stdin?.text;
  if (script === undefined || !isResolved(script) || /(^|\/)[\d,;.$+-]*(!|([wWrEef]|wq)[ \t]+\S)/m.test(script))
    return runUnknown(cmd);
  return cmd.writes(...cmd.options("-p").operands);
};

/** Everyday tools of Linux, macOS and Windows. */
export const utilities: Family = {
  [`htop btop procs pmap pwdx mpstat pidstat lsusb lspci lsmod lsmem lshw lsns lslocks findmnt blkid sensors last users logname
    neofetch fastfetch whatis info namei pathchk dust duf ncdu gdu factor sum b2sum b3sum sha224sum sha384sum xxhsum
    crc32 diffstat c++filt addr2line size dwarfdump bloaty rustfilt infocmp toe compgen help caller times sync
    systemd-analyze apt-file gdate gstat gls greadlink grealpath gwc gtr sloccount onefetch
    mdls ioreg lsappinfo hostinfo machine dyld_info vmmap memory_pressure
    where tasklist systeminfo ver getmac driverquery hostid cygpath wslpath vswhere dumpbin tracert pathping tracepath mtr`]:
    read,
  [`ghead gtail gcut gdiff difft diff3 wdiff dwdiff icdiff diff-so-fancy colrm col look tsort hexyl zstdcat lz4cat zdiff
    pygmentize mdcat jless fx gron pup htmlq xq tomlq xsv csvcut csvstat csvgrep csvjson in2csv datamash
    findstr fc comp ugrep pcregrep pcre2grep ggrep rga pdfgrep`]: showsFiles,
  getent: readsWith(/^(hosts|ahosts|passwd|group|services)\b/),
  stty: readsWith(/^(-a|size)?$/),
  "timedatectl hostnamectl localectl resolvectl loginctl": readsWith(/^$|^(status|show|list-|query)/),
  ldconfig: readsWith(/^-p$/),
  "arp route": readsWith(/^(-[an]+|(-n )?get \S+|print)$/),
  "xcode-select": readsWith(/^(-p|--print-path|-v)$/),
  pmset: readsWith(/^-g\b/),
  scutil: readsWith(/^--(get|dns|proxy|nwi)\b/),
  networksetup: readsWith(/^-(get|list)\w+( [^-]+)?$/),
  pkgutil: readsWith(/^--(pkgs|pkg-info|files|file-info|check-signature)\b/),
  softwareupdate: readsWith(/^(-l|--list|--history)$/),
  codesign: readsWith(/^(-[dv]+|--display|--verify)( (--(verbose|deep|strict|entitlements)\S*|[^-\s]\S*|-))*$/),
  log: readsWith(/^(show|stream)\b/),
  ipconfig: readsWith(/^(\/+(all|displaydns)|get\w+ .*)?$/i),
  sc: readsWith(/^(query|queryex|qc)\b/i),
  xattr: (cmd) => (cmd.options().has("-d -c -w") ? cmd.writes(...cmd.options("-d -w").operands) : cmd.read()),
  plutil: (cmd) => {
    if (cmd.args.some((arg) => /^-(p|lint)$/.test(arg)) || cmd.args.join(" ").includes("-o -")) return showsFiles(cmd);
    return cmd.writes(
      ...cmd.args.filter((arg, index) => cmd.args[index - 1] === "-o" || (index > 0 && /[/.]/.test(arg))),
    );
  },
  ed: lineEditor,
  "autoload zmodload zstyle emulate unsetopt compinit whence": (cmd) =>
    cmd.args.includes("-c") ? runUnknown(cmd) : cmd.read(),
  "7z 7za 7zz": archiver,
  "split csplit": (cmd) => {
    const [input = "-", prefix = "x"] = cmd.options("-l -b -n -a -C -f").operands;
    if (cmd.options().has("--filter")) return runUnknown(cmd);
    cmd.reads(input);
    return cmd.writes(cmd.options("-f").value("-f") ?? prefix);
  },
  "ctags etags cscope gtags": change,
  "say afplay notify-send terminal-notifier chcp clip wl-copy": localChange,
  // Issue trackers and indexes that keep their data in the repository.
  "bd br": subcommands({
    "ready blocked prime stale list show search": read,
    "create q update close reopen comment comments dep label": withOption("--repo", runUnknown, change),
  }),
};
