import { HOLE } from "@/lib/rules/calls/part";
import type { Program } from "../invocation";
import { judgeTask, runNamedTask, suspectArguments } from "../scripts";
import {
  change,
  check,
  type Family,
  formatter,
  installsGlobally,
  printsSetup,
  projectWrapper,
  read,
  risk,
  subcommands,
  withOption,
} from "./table";

/** Each operand is a task. `folder` lists the options that name where to work. */
const runsTasks =
  (valued = "", folder = ""): Program =>
  (cmd) => {
    const options = cmd.options(`${valued} ${folder}`);
    const there = cmd.with(cmd.args, options.value(folder));
    const tasks = [...options.operands, ...options.values("-t --target --targets")].filter(
      (task) => !/^\w+=|^\d+$/.test(task),
    );
    if (options.has("--list --tasks --dry-run") || (tasks.length === 0 && options.has("-l -T -v"))) return cmd.read();
    if (/make$|^ninja$/.test(cmd.name) && tasks.some((task) => /^(un)?install$/.test(task))) return cmd.unknown();
    for (const task of tasks.length > 0 ? tasks : ["build"]) judgeTask(there, task);
    return suspectArguments(
      there,
      cmd.args.map((arg) => arg.replace(/^\w+=/, "")),
    );
  };

/** The first operand is the task, and the rest are its arguments. */
const runsTask =
  (valued = ""): Program =>
  (cmd) => {
    const options = cmd.leadingOptions(valued);
    const [task, ...args] = options.rest;
    return task === undefined || options.has("--list --show --summary") ? cmd.read() : runNamedTask(cmd, task, args);
  };

/** `mise exec tool@1 -- command`. */
const afterDashes: Program = (cmd) => {
  const line = cmd.options("-c --command").value("-c --command");
  const dashes = cmd.args.indexOf("--");
  if (dashes === -1 && line !== undefined) cmd.script(line);
  else cmd.run(dashes === -1 ? cmd.args : cmd.args.slice(dashes + 1), { inProject: true });
};

const nixShell: Program = (cmd) => {
  const at = cmd.args.findIndex((arg) => /^(-c|--command|--run)$/.test(arg));
  if (at === -1) return cmd.frame.stdin ? cmd.script(cmd.frame.stdin.text ?? HOLE) : cmd.read();
  return cmd.name === "nix-shell"
    ? cmd.script(cmd.args[at + 1] ?? HOLE)
    : cmd.run(cmd.args.slice(at + 1), { inProject: true });
};

const nixRun: Program = (cmd) => {
  const { operands, literal } = cmd.options();
  const [flake = ".", name = "default"] = (operands.length > literal.length ? (operands[0] ?? "") : "").split("#");
  if (/^(\.\/?.*)?$/.test(flake)) return runNamedTask(cmd, name, literal);
  return flake === "nixpkgs"
    ? cmd.run([name, ...literal])
    : cmd.risky("downloaded", "Runs a program straight from the network");
};

export const taskRunners: Family = {
  "make gmake ninja": runsTasks("-f --file -I -o -W", "-C --directory"),
  "rake invoke grunt gulp mage run-s run-p npm-run-all sbt sbtn lein mill ant scons doit": runsTasks("-f"),
  "gradle gradlew": runsTasks("-x --tests -P -D --console --args --configuration --dependency", "-p --project-dir"),
  "mvn mvnw mvnd": runsTasks("-pl -P -D -T -f -s"),
  "turbo nx lerna moon rush": (cmd) =>
    cmd.args[0] === "exec"
      ? afterDashes(cmd.with(cmd.args.slice(1)))
      : runsTasks("--filter -F -p --projects --scope -t")(
          cmd.with(cmd.args.filter((arg) => !/^(run|run-many|affected)$/.test(arg))),
        ),
  "just task poe mix melos mask": runsTask("-f --justfile -d --dir"),
  // Aliases name what to run, as in `clojure -M:test`.
  "clojure clj": (cmd) => {
    const [alias = "", ...args] = cmd.args;
    if (!/^-[MXT]:/.test(alias) || args.some((arg) => /^(-e|--eval)$/.test(arg))) return cmd.unknown();
    for (const task of [alias.slice(3), ...args.filter((arg) => /^[a-z]/.test(arg)).slice(0, 1)])
      runNamedTask(cmd, task, args);
  },
  "bazel bazelisk buck2": subcommands({
    "build test coverage": check,
    "query cquery aquery info version": read,
    "clean fetch": change,
    run: runsTask(),
  }),
  "mise rtx asdf": subcommands(
    {
      "ls list current which where doctor version ls-remote latest outdated registry search": read,
      "activate env": printsSetup,
      tasks: subcommands({ run: runsTask() }, { otherwise: read }),
      "run r watch": runsTask(),
      "exec x": afterDashes,
      "trust reshim fmt": change,
      // Without an operand it fetches the tools that the project itself pins.
      "install i": (cmd) => (cmd.options().operands.length === 0 ? cmd.change() : installsGlobally(cmd)),
      "use u uninstall upgrade plugin plugins global settings self-update implode prune": installsGlobally,
    },
    { otherwise: runsTask() },
  ),
  direnv: subcommands({
    exec: (cmd) => cmd.run(cmd.args.slice(1), { inProject: true }),
    "status version": read,
    hook: printsSetup,
    "allow reload": change,
  }),
  "devbox devenv": subcommands({ "run shell": projectWrapper(), test: check, "add install update": change }),
  nix: subcommands(
    {
      build: check,
      "eval search log path-info why-depends derivation hash": read,
      fmt: formatter,
      flake: subcommands({ check, "show metadata info": read, "update lock init new": change }),
      "develop shell": nixShell,
      run: nixRun,
      copy: risk("remote", "Copies builds to another store"),
      "profile registry store upgrade-nix": subcommands({ "list ls": read }, { otherwise: installsGlobally }),
    },
    { valued: "--extra-experimental-features --experimental-features" },
  ),
  "nix-shell": nixShell,
  "nix-build nix-instantiate statix deadnix": check,
  "nix-prefetch-url nix-prefetch-git nix-prefetch-github nurl nix-hash nix-locate nix-tree nix-info nvd": read,
  "nix-store": withOption("-q --query", read, installsGlobally),
  "nixfmt alejandra nixpkgs-fmt treefmt": formatter,
  "nixos-rebuild darwin-rebuild home-manager": (cmd) =>
    /^(build|dry-build|generations|list-generations)$/.test(cmd.args[0] ?? "") && !/-host\b/.test(cmd.args.join(" "))
      ? cmd.check()
      : installsGlobally(cmd),
  "nix-env nix-channel nix-collect-garbage": installsGlobally,
};
