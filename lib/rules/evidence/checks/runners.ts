import type { CheckKind } from "@/lib/contract/evidence";
import { wordSet } from "@/lib/rules/calls/part";
import { tempFolderOf } from "@/lib/rules/calls/site";
import { wordsOf } from "@/lib/rules/calls/verbs";
import { Options } from "@/lib/rules/shell/options";
import { toPosix } from "@/lib/rules/workspace";
import type { RanCommand } from "../commands";
import { programName } from "../commands/inner-command";

// Which commands are checks, and of what kind. The tables in lib/rules/shell/programs already know most of them, and
// a check of theirs that is not named here is a lint.

/** "any" is for a name such as `ci` or `verify`, where only the output can tell. */
export type RunKind = CheckKind | "any";

type Runner = {
  kind: CheckKind;
  /** It is a check only if its arguments match. */
  only?: RegExp;
  /** With arguments that match, it checks nothing. */
  except?: RegExp;
  /** With arguments that match, it lists what it would run. */
  lists?: RegExp;
  /** It exits with 0 even when it finds a failure. */
  alwaysSucceeds?: boolean;
};

const option = (names: string) => new RegExp(` (${names.replaceAll(" ", "|")})[ =]`);

/** Keys hold one or more programs. Patterns meet the arguments, with a space before and after each. */
const RUNNERS: Record<string, Runner> = {
  "pytest py.test": {
    kind: "test",
    lists: option("--co --collectonly --fixtures --markers --setup-plan"),
  },
  "unittest doctest nosetests nose2 trial behave tox nox": { kind: "test", lists: option("-l --listenvs") },
  "jest vitest mocha ava tap jasmine karma uvu": {
    kind: "test",
    lists: /^ list /,
    except: /^ (init|bench) /,
  },
  "rspec cucumber phpunit pest paratest prove bats gotestsum ginkgo busted": { kind: "test" },
  ctest: { kind: "test", lists: option("-N --show-only") },
  "playwright cypress": { kind: "test", only: /^ (test|run) / },
  "invoke-pester": { kind: "test", alwaysSucceeds: true },
  coverage: { kind: "test", only: /^ run / },
  "tsc tsgo vue-tsc svelte-check": { kind: "types", except: option("--init"), lists: option("--listFilesOnly") },
  "mypy pyright basedpyright ty pyrefly srb steep phpstan psalm": { kind: "types" },
  "eslint oxlint stylelint markdownlint markdownlint-cli2 rubocop standardrb swiftlint ktlint": {
    kind: "lint",
    except: option("--init --print-config"),
  },
  ruff: { kind: "lint", except: /^ (rule|config|clean|linter|version) |^ format (?!.*--(check|diff) )/ },
  biome: { kind: "lint", only: /^ (check|lint|ci) |^ format (?!.*--write )/ },
  "golangci-lint": { kind: "lint", only: /^ run / },
  "prettier dprint oxfmt": { kind: "lint", only: option("--check -c -l --list-different check") },
  vale: { kind: "lint", except: /^ (sync|ls-\w+) / },
  "invoke-scriptanalyzer": { kind: "lint", alwaysSucceeds: true },
  "esbuild rollup webpack tsup tsdown swc babel sphinx-build rustc gcc g++ cc c++ clang clang++ javac kotlinc scalac ghc swiftc wasm-pack msbuild nix-build py_compile compileall":
    { kind: "build", except: option("serve -E") },
  cmake: { kind: "build", only: option("--build") },
};

const BY_PROGRAM = new Map(
  Object.entries(RUNNERS).flatMap(([names, runner]) => [...wordSet(names)].map((name) => [name, runner] as const)),
);

/** The rules for calls class these as checks, but they only print or measure. */
const NO_CHECKS = wordSet("gofmt goimports gofumpt gopls madge");

/** The first row with one of a task's words gives its kind, so `test:types` checks types and `build:test` builds. */
const TASK_WORDS: [Set<string>, RunKind][] = [
  [wordSet("typecheck typechecks types tsc mypy pyright"), "types"],
  [wordSet("lint vet clippy analyze eslint ruff rubocop fmt format prettier checkstyle spotless detekt credo"), "lint"],
  [wordSet("build compile assemble package pack"), "build"],
  [
    wordSet("test tests runtests unittest unittests pytest doctest spec specs e2e coverage nextest tarpaulin cov"),
    "test",
  ],
  [wordSet("check checks verify validate ci"), "any"],
];

export function kindOfTask(task: string): RunKind | undefined {
  const words = wordsOf(task.slice(0, 200).replace(/type[-_:]?check|check[-_:]?types?/i, "typecheck"));
  return TASK_WORDS.find(([names]) => words.some((word) => names.has(word)))?.[1];
}

/** Subcommands whose names do not say what they do. */
const SUBCOMMANDS: Record<string, RunKind> = {
  "npm t": "test",
  "cargo t": "test",
  "cargo b": "build",
  "cargo c": "build",
  "cargo check": "build",
  "deno check": "types",
  "astro check": "types",
  "dotnet publish": "build",
  "mvn install": "any",
  "mvn verify": "test",
  "gradle check": "test",
  "pre-commit run": "lint",
};

const RUNS_SEVERAL_TASKS = wordSet("make gmake ninja rake gradle mvn sbt turbo nx run-s run-p npm-run-all xcodebuild");
const HAS_SUBCOMMANDS =
  wordSet(`npm pnpm yarn bun deno go cargo dotnet swift zig dart flutter cabal stack gleam dune meson mix just
  task poe mise bazel bazelisk buck2 composer rails uv poetry pdm hatch rye next vite astro nuxt nuxi ng nest nix mkdocs lerna moon
  docker podman docusaurus vitepress gatsby parcel lein ant grunt gulp mage invoke django-admin`);
const TASK_OPTIONS = "-C -f -x -p -pl -F --filter --prefix --dir --cwd --workspace --tests --project -scheme";
const INTERPRETER = /^(python[\d.]*|pypy3?|py|node|tsx|ts-node|ruby|php|perl|(ba|z)?sh|pwsh|powershell)$/;

const LISTS = option("--list --list-tests --listTests --collect-only -list --dry-run --no-run --showConfig");
const ASKS_FOR_HELP = option("--help --version");

export type CheckRun = { kind: RunKind; lists?: boolean; alwaysSucceeds?: boolean; onlyWithSummary?: boolean };

const spaced = (args: string[]) => ` ${args.slice(0, 100).join(" ").slice(0, 2_000)} `;

function ofRunner(runner: Runner, args: string[]): CheckRun[] {
  const line = spaced(args);
  if (runner.only?.test(line) === false || runner.except?.test(line) || /^ -[hV] $/.test(line)) return [];
  return [{ kind: runner.kind, lists: runner.lists?.test(line), alwaysSucceeds: runner.alwaysSucceeds }];
}

/** A project's own script, such as `tests/runtests.py`, `bin/test` or `manage.py test`. */
function ofScript(file: string, [first = ""]: string[]): CheckRun[] {
  const name = programName(file).replace(/\.\w+$/, "");
  if (/^(manage|setup|artisan)$/.test(name)) {
    const kind = /^(test|build|check)$/.test(first) && kindOfTask(first);
    return kind ? [{ kind: kind === "any" ? "lint" : kind }] : [];
  }
  const isScratch = tempFolderOf(toPosix(file)) !== undefined;
  if (/^test_|[._](test|spec|tests)$/i.test(name) && !/^(gen|create|make|update|fix|add|setup)/.test(name))
    return [{ kind: "test", onlyWithSummary: isScratch }];
  const kind = kindOfTask(name);
  // `check_dates.py` and `build_index.py` are more often an agent's own experiments than a project's checks.
  const plain = wordsOf(name).filter((word) => !/^(run|all|unit|integration|type)$/.test(word)).length === 1;
  if (!kind) return [];
  if (plain || !file.endsWith(".sh") || !/(^|\/)(scripts?|ci|tools|hack)\//.test(file))
    return [{ kind, onlyWithSummary: isScratch || !plain }];
  return [{ kind: kind === "any" ? "lint" : kind }];
}

function ofInterpreter(args: string[], classedAsCheck: boolean): CheckRun[] {
  const options = new Options(args, "-m -W -X -I -r --require --import --loader --run -File", { stopAtOperand: true });
  const module = options.value("-m");
  if (module === "build") return [{ kind: "build" }];
  if (module === "django") return ofScript("manage", options.rest);
  if (module?.includes(".")) return ofScript(`${module.replaceAll(".", "/")}.py`, options.rest);
  if (module) return ofProgram([module, ...args.slice(args.indexOf(module) + 1)], false);
  if (options.has("--test")) return [{ kind: "test" }];
  // Syntax checks: `node --check`, `bash -n`, `php -l`.
  if (options.has("-c --check -n -l -e --eval -p")) return classedAsCheck ? [{ kind: "lint" }] : [];
  const [file = "", ...rest] = [...options.values("--run -File"), ...options.rest];
  return BY_PROGRAM.has(programName(file)) ? ofProgram([file, ...rest], false) : ofScript(file, rest);
}

function ofTasks(name: string, args: string[], classedAsCheck: boolean): CheckRun[] {
  const options = new Options(args, `${TASK_OPTIONS} -t --target${name === "npm" ? " -w" : ""}`);
  const operands = options.operands.slice(0, options.operands.length - options.literal.length);
  const tasks = (operands[0] === "workspace" ? operands.slice(2) : operands).filter(
    (word) => !/^(run|run-script|run-many|task|flake|compose|buildx|workspaces|foreach|\+.*|\w+=.*)$/.test(word),
  );
  const [first = ""] = tasks;
  // These run a program, whatever its name.
  if (operands[0] === "run" && /^(go|cargo|dotnet|swift|dart|zig)$/.test(name)) return [];
  if (/^(pnpm|yarn|bun)$/.test(name) && BY_PROGRAM.has(first)) return ofProgram(args.slice(args.indexOf(first)), false);
  const several = RUNS_SEVERAL_TASKS.has(name);
  const named = several ? [...tasks, ...options.values("-t --target")] : [first];
  const kinds = named.flatMap((task) => {
    const special = SUBCOMMANDS[`${name} ${task}`];
    // A lint that also fixes is a change to the rules for calls, and still says what is left.
    const counts = classedAsCheck || /lint|clippy|typecheck/i.test(task);
    return special ?? (counts ? (kindOfTask(task) ?? []) : []);
  });
  if (several && classedAsCheck && named.length === 0) kinds.push(name === "rake" ? "test" : "build");
  const lists = name.endsWith("make") && options.has("-n");
  // In Maven, Gradle and Go these only compile the tests.
  const compilesOnly =
    / (-DskipTests|-Dmaven\.test\.skip)/.test(spaced(args)) || (name === "go" && args.includes("-c"));
  return [...new Set(kinds)].map((kind) => ({ kind: compilesOnly && kind !== "lint" ? "build" : kind, lists }));
}

function ofProgram([typed = "", ...args]: string[], classedAsCheck: boolean): CheckRun[] {
  const name = programName(typed)
    .toLowerCase()
    .replace(/^(gradle|mvn)w$/, "$1");
  const runner = BY_PROGRAM.get(name);
  const environment = /^[tn]ox$/.test(name) && kindOfTask(new Options(args, "-e -s").value("-e -s") ?? "");
  if (environment) return [{ kind: environment }];
  if (runner) return ofRunner(runner, args);
  if (name === "c8") return ofProgram(new Options(args, "-r", { stopAtOperand: true }).rest, true);
  if (INTERPRETER.test(name)) return ofInterpreter(args, classedAsCheck);
  if (RUNS_SEVERAL_TASKS.has(name) || HAS_SUBCOMMANDS.has(name)) return ofTasks(name, args, classedAsCheck);
  const ownScript = typed.includes("/") && !/^\/(usr\/)?bin\//.test(typed) ? ofScript(typed, args) : [];
  if (ownScript.length > 0 || !classedAsCheck || NO_CHECKS.has(name) || name === "") return ownScript;
  return [{ kind: kindOfTask(name) ?? "lint" }];
}

/** A package manager prints the script that it runs, as in "> tsc && eslint .". */
export function kindsEchoedIn(lines: string[]): CheckKind[] {
  const commands = lines.filter((line) => /^[>$] [^|;]+$/.test(line)).flatMap((line) => line.slice(2).split("&&"));
  return commands
    .flatMap((command) => ofProgram(command.trim().split(" "), false))
    .flatMap(({ kind }) => (kind === "any" ? [] : kind));
}

/** The checks that one simple command runs: none, one, or several as in `make lint test`. */
export function checksRunBy({ words, parts }: RanCommand): CheckRun[] {
  const line = spaced(words.slice(1));
  if (ASKS_FOR_HELP.test(line)) return [];
  const classedAsCheck = parts.some((part) => part.class === "check");
  return ofProgram(words, classedAsCheck).map((run) => ({ ...run, lists: run.lists || LISTS.test(line) }));
}
