import type { Hazard } from "@/lib/contract/calls";
import { isResolved } from "@/lib/rules/calls/part";
import type { Invocation, Program } from "../invocation";
import { runUnfamiliar } from "../scripts";

/** Keys hold one or more names, apart by spaces. */
export type Family = Record<string, Program>;

export const read: Program = (cmd) => cmd.read();
export const check: Program = (cmd) => cmd.check();
export const change: Program = (cmd) => cmd.change();
/** Changes something of no weight that is not in the workspace, such as a cache or a local container. */
export const localChange: Program = (cmd) => cmd.add({ class: "change" });

/** Prints shell code that only puts a tool chain on the path, so that `eval` of it does nothing of weight. */
export const printsSetup: Program = (cmd) => {
  cmd.read();
  cmd.output.text = "";
};

export const risk =
  (hazard: Hazard, sentence: string): Program =>
  (cmd) =>
    cmd.risky(hazard, sentence);

export const publishes = risk("remote", "Publishes a package");
export const deploys = risk("remote", "Deploys, or changes a live service");
export const installsGlobally = risk("install", "Installs or removes software outside the project");
export const changesDatabase = risk("database", "Changes a database");
export const showsSecrets = risk("secrets", "Shows or changes credentials");

/** `then` with any of these options, else `otherwise`. */
export const withOption =
  (names: string, then: Program, otherwise: Program): Program =>
  (cmd) =>
    (cmd.options().has(names) ? then : otherwise)(cmd);

export const unlessDryRun =
  (program: Program): Program =>
  (cmd) =>
    cmd.args.some((arg) => /^--dry-run(=(client|server|true))?$/.test(arg)) &&
    !cmd.args.some((arg) => /^--no-dry|^--dry-run=(false|none)|^false$/.test(arg))
      ? cmd.read()
      : program(cmd);

/** A linter is a check until it is told to fix; a formatter is a change until it is told only to check. */
export const linter = withOption("--fix --write --apply --autocorrect --autocorrect-all", change, check);
export const formatter = withOption("--check --check-only --diff --dry-run --verify-no-changes", check, change);

/** Runs the command that follows its own options. */
export const wrapper =
  (valued = "", skip = 0): Program =>
  (cmd) =>
    cmd.run(cmd.leadingOptions(valued).rest.slice(skip));

/** A wrapper that also finds the project's own programs, as `uv run` does. */
export const projectWrapper =
  (valued = ""): Program =>
  (cmd) =>
    cmd.run(cmd.leadingOptions(valued).rest, { inProject: true });

type Settings = {
  /** Options before the subcommand that take a value. */
  valued?: string;
  /** Those of them that name the folder to work in. */
  folder?: string;
  /** For a subcommand that is not listed. It gets all the arguments. */
  otherwise?: Program;
  /** For no subcommand at all. */
  bare?: Program;
};

/** A program with subcommands. Each handler gets the arguments that follow its subcommand. */
export function subcommands(
  table: Family,
  { valued = "", folder = "", otherwise, bare = read }: Settings = {},
): Program {
  const handlers = byName(table);
  return (cmd) => {
    const options = cmd.leadingOptions(`${valued} ${folder}`);
    const [name, ...args] = options.rest;
    const handler = name === undefined ? bare : handlers.get(name);
    const there = (given: string[]) => cmd.with(given, options.value(folder));
    if (name !== undefined && !isResolved(name))
      return cmd.risky("unresolved", `Runs a ${cmd.name} command that cannot be known beforehand`);
    if (name === "help" || (handler && args.length === 1 && args[0] === "--help")) return cmd.read();
    if (options.names.length > 0) cmd.alsoSpelt([cmd.name, ...options.rest]);
    if (handler) return handler(there(name === undefined ? cmd.args : args));
    return otherwise ? otherwise(there(cmd.args)) : runUnfamiliar(cmd);
  };
}

export function byName(...families: Family[]): Map<string, Program> {
  const entries = families.flatMap((family) => Object.entries(family));
  return new Map(
    entries.flatMap(([names, program]) =>
      names
        .trim()
        .split(/\s+/)
        .map((name) => [name, program] as const),
    ),
  );
}

const READING_VERB =
  /^(get|list|ls|read|describe|show|view|status|logs?|tail|info|inspect|search|whoami|version|help|validate|lint|diff|preview|history|check|doctor|query|scan|head|lookup|filter|wait|estimate)(-|$)/;
const CHANGING_VERB =
  /^(create|delete|remove|rm|rb|mb|destroy|update|set|unset|add|put|cp|mv|sync|deploy|run|exec|execute|start|stop|restart|apply|import|scale|ssh|up|down|publish|invoke|terminate|reset|restore|rollback|promote)(-|$)/;
const SECRET_WORD = /secret|token|password|credential|decrypt|^(env|vars|variables|keys|config|configure|pull)$/;

/**
 * For the command lines of hosted services, which have thousands of subcommands but few verbs.
 * Only a verb that plainly reads passes.
 */
export function byVerb(valued: string, onChange: Program): Program {
  return (cmd: Invocation) => {
    const words = cmd
      .options(valued)
      .operands.slice(0, 5)
      .flatMap((word) => word.split(":"));
    // `gcloud run` and `gcloud deploy` are products.
    const verb = words.findIndex(
      (word, index) => READING_VERB.test(word) || (CHANGING_VERB.test(word) && !(index === 0 && cmd.name === "gcloud")),
    );
    if (words.length === 0 ? cmd.options().has("-v -h --version --help") : cmd.args.at(-1) === "--help")
      return cmd.read();
    const path = verb === -1 ? words : words.slice(0, verb + 1);
    const listsNames = /^(list|ls|describe)/.test(words[verb] ?? "");
    if ((path.some((word) => SECRET_WORD.test(word)) && !listsNames) || cmd.args.includes("--with-decryption"))
      return showsSecrets(cmd);
    return READING_VERB.test(words[verb] ?? "") && path.every(isResolved) ? cmd.read() : onChange(cmd);
  };
}
