import { HOLE } from "@/lib/rules/calls/part";
import type { Program } from "../invocation";
import { runUnknown } from "../scripts";
import { check, type Family, localChange, read, subcommands, withOption } from "./table";

const ON_THIS_MACHINE = /^(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/;

/** Many GET requests are a measurement on this machine, and a burden anywhere else. */
const loadsServer =
  (valued: string, flags = ""): Program =>
  (cmd) => {
    const options = cmd.options(valued);
    const local = options.operands.length > 0 && options.operands.every((url) => ON_THIS_MACHINE.test(url));
    return local && options.hasOnly(`${valued} ${flags}`) ? cmd.read() : runUnknown(cmd);
  };

/** As with a browser's MCP tools, looking passes. Clicking, typing and scripts do not. */
const browser = subcommands(
  {
    "snapshot console errors wait is": read,
    get: subcommands({ "text title url count box": read }, { otherwise: runUnknown }),
    "open goto navigate": (cmd) =>
      cmd.options().operands.every((url) => /^https?:\/\//.test(url) || ON_THIS_MACHINE.test(url))
        ? localChange(cmd)
        : runUnknown(cmd),
    "close back reload scroll hover resize": localChange,
    screenshot: (cmd) => cmd.writes(...cmd.options().operands, ...cmd.options().values("--filename")),
  },
  { valued: "--session -s", otherwise: runUnknown },
);

const LOOKS =
  /^(r|run|bt( full| all)?|backtrace|where|q|quit|c|continue|thread (apply all bt|backtrace all)|info \w+|(b|break) [\w:.]+)$/;

/** A debugger can run anything, so only the commands for a backtrace pass. */
const debugs: Program = (cmd) => {
  const args = cmd.args.map((arg) => (arg === "-batch" ? "--batch" : arg));
  const options = cmd.with(args).leadingOptions("-ex -o -k");
  const plain = options.hasOnly("--batch -b -q --args -ex -o -k") && options.has("--batch -b");
  // Without `--args` or `--`, more options may follow the program.
  const complete = args.includes("--args") || args.includes("--") || !options.rest.some((arg) => arg.startsWith("-"));
  return plain && complete && options.values("-ex -o -k").every((line) => LOOKS.test(line))
    ? cmd.run(options.rest)
    : runUnknown(cmd);
};

/** Tools that measure, debug or look at a running program. */
export const inspectors: Family = {
  "ab hey wrk oha autocannon": loadsServer("-n -c -t -d -z", "-k -q --latency --no-tui"),
  "agent-browser playwright-cli": browser,
  "gdb lldb rust-gdb rust-lldb": debugs,
  perf: subcommands(
    {
      "stat record": (cmd) => {
        const options = cmd.leadingOptions("-e -r -F -o --call-graph");
        cmd.writes(...options.values("-o"));
        return options.has("--pre --post") ? runUnknown(cmd) : cmd.run(options.rest);
      },
      "report annotate list": read,
    },
    { otherwise: runUnknown },
  ),
  grpcurl: (cmd) =>
    /^(list|describe)$/.test(cmd.args.filter((arg) => arg !== "-plaintext")[1] ?? HOLE) && !cmd.args.includes("-d")
      ? cmd.read()
      : runUnknown(cmd),
  nginx: (cmd) => (cmd.args.includes("-t") && !cmd.args.includes("-s") ? check(cmd) : runUnknown(cmd)),
  act: withOption("-l --list", read, runUnknown),
};
