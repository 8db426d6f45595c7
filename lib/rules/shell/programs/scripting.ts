import { HOLE } from "@/lib/rules/calls/part";
import { judgeInlineCode } from "../inline-code";
import type { Program } from "../invocation";
import { judgeTask, runFile, runNamedTask } from "../scripts";
import { isStdin, runStdin } from "./shells";
import {
  change,
  changesDatabase,
  check,
  type Family,
  installsGlobally,
  linter,
  projectWrapper,
  publishes,
  read,
  subcommands,
  withOption,
} from "./table";

/** `inline` lists the options that carry code. */
const interpreter =
  (inline: string): Program =>
  (cmd) => {
    const options = cmd
      .with(cmd.args.map((arg) => arg.replace(/^(-[a-zA-Z]*i)\.\w+$/, "$1").replace(/^-0\d*/, "-0")))
      .leadingOptions(`${inline} -I -M -d`);
    const [file, ...args] = options.rest;
    if (options.has(inline)) {
      judgeInlineCode(cmd, options.values(inline).join("\n"));
      if (options.has("-i")) cmd.writes(...options.rest);
      else cmd.reads(...options.rest);
    } else if (options.has("-c -l")) cmd.check();
    else if (cmd.name === "php" && options.has("-S")) cmd.add({ class: "change" });
    else if (file === undefined && options.has(cmd.name === "php" ? "-v -m --ini" : "-v")) cmd.read();
    else if (file === undefined || isStdin(file)) runStdin(cmd, "other");
    else if (file.endsWith("artisan")) framework(cmd.with(args));
    else runFile(cmd, file, args, "other");
  };

/** Rails, Laravel and their like. */
const framework: Program = (cmd) => {
  const [task = "", ...args] = cmd.options("-e --environment").operands;
  if (/:status$|^(routes?(:list)?|about|stats|db:version)$/.test(task)) return cmd.read();
  if (/^(runner|r)$/.test(task)) return judgeInlineCode(cmd, args[0] ?? HOLE);
  if (/^(console|c|dbconsole|db|tinker|migrate(:.*)?)$/.test(task)) return changesDatabase(cmd);
  if (task.startsWith("credentials:")) return cmd.risky("secrets", "Shows or changes credentials");
  if (/^(key:generate|jwt:secret|passport:keys)$/.test(task) && !cmd.args.includes("--show"))
    return cmd.risky("secrets", "Replaces the application's key, without which its encrypted data cannot be read");
  return judgeTask(cmd, task);
};

export const scripting: Family = {
  "ruby jruby perl": interpreter("-e -E"),
  php: interpreter("-r"),
  "lua luajit Rscript julia elixir groovy": interpreter("-e"),
  R: (cmd) =>
    cmd.args[0] === "CMD"
      ? subcommands({ "check build": check }, { otherwise: installsGlobally })(cmd.with(cmd.args.slice(1)))
      : interpreter("-e")(cmd),
  "bundle bundler": subcommands(
    {
      exec: projectWrapper(),
      "list show info check outdated version": read,
      "install update add remove lock init binstubs config clean": change,
    },
    { bare: change },
  ),
  gem: subcommands(
    { "list search info env which contents": read, build: check, "push yank owner": publishes },
    { otherwise: installsGlobally },
  ),
  rails: framework,
  "elixirc luac rspec cucumber srb steep brakeman reek phpunit pest phpstan psalm phpcs prove shellcheck bats": check,
  "rubocop standardrb": withOption("-a -A", change, linter),
  "php-cs-fixer pint shfmt stylua jekyll tapioca annotate rackup puma": change,
  composer: subcommands(
    {
      "show outdated validate why audit": read,
      "install update require remove dump-autoload init": change,
      global: installsGlobally,
      "run run-script": (cmd) => runNamedTask(cmd, cmd.options().operands[0] ?? "", []),
      exec: projectWrapper(),
    },
    { otherwise: (cmd) => runNamedTask(cmd, cmd.options().operands[0] ?? "", []) },
  ),
};
