import { HOLE } from "@/lib/rules/calls/part";
import { judgeInlineCode } from "../inline-code";
import type { Invocation, Program } from "../invocation";
import { runFile, runNamedTask } from "../scripts";
import { isStdin, runStdin } from "./shells";
import {
  change,
  changesDatabase,
  check,
  type Family,
  formatter,
  installsGlobally,
  linter,
  localChange,
  printsSetup,
  projectWrapper,
  publishes,
  read,
  subcommands,
  unlessDryRun,
  withOption,
} from "./table";

const inEnvironment = (cmd: Invocation) =>
  cmd.frame.inProject ||
  /(venv|env)[^/]*\/(bin|Scripts)\//.test(cmd.typed) ||
  cmd.frame.state.assigned.has("VIRTUAL_ENV");

function runModule(cmd: Invocation, name: string, args: string[]): void {
  const module = name.replaceAll("_", "-");
  if (/^(json\.tool|site|sysconfig|pydoc|platform|timeit|dis|ast)$/.test(name)) cmd.reads(...args.concat("."));
  else if (/^(unittest|doctest|py_compile|compileall|build)$/.test(name)) cmd.check();
  else if (cmd.walk.findProgram(module)) cmd.run([module, ...args], { inProject: inEnvironment(cmd) });
  else runNamedTask(cmd, name, args);
}

function interpreter(cmd: Invocation): void {
  // What follows -c or -m is no longer Python's own option.
  const at = cmd.args.findIndex((arg) => /^-[A-Za-z]*[cm]$/.test(arg) || !arg.startsWith("-"));
  const [flag = "", value = HOLE, ...after] = cmd.args.slice(Math.max(at, 0));
  const options = cmd.leadingOptions("-W -X -c -m");
  const [file, ...args] = options.rest;
  if (/^-\w*m$/.test(flag)) runModule(cmd, value, after);
  else if (options.has("-m")) runModule(cmd, options.value("-m") ?? HOLE, options.rest);
  else if (options.has("-c")) judgeInlineCode(cmd, options.values("-c").join("\n"));
  else if (options.has("-V -h")) cmd.read();
  else if (file === undefined || isStdin(file)) runStdin(cmd, "other");
  else if (/(^|\/)manage\.py$/.test(file)) django(cmd.with(args));
  else if (file.endsWith("setup.py") && args.some((arg) => /^(upload|install)$/.test(arg))) installsGlobally(cmd);
  else runFile(cmd, file, args, "other");
}

const django = subcommands(
  {
    "test check": check,
    "showmigrations sqlmigrate diffsettings": read,
    "migrate flush loaddata dbshell createsuperuser reset_db": changesDatabase,
    shell: (cmd) =>
      judgeInlineCode(
        cmd,
        cmd
          .options("-c --command")
          .value("-c --command")
          ?.replace(/\.delete\(/, ".delete_all(") ?? HOLE,
      ),
  },
  { otherwise: (cmd) => runNamedTask(cmd, cmd.args[0] ?? "", cmd.args.slice(1)) },
);

/** Without a sign of a virtual environment, pip installs for the whole machine. A project's own requirements pass. */
const pipInstall: Program = (cmd) => {
  const options = cmd.options("-r -e -t --target -c");
  if (options.has("--user --system --break-system-packages --prefix --root")) return installsGlobally(cmd);
  if (options.has("-t --target")) return cmd.change(options.value("-t --target"));
  const own = options.operands.every((name) => name.startsWith("."));
  return cmd.name === "uv" || inEnvironment(cmd) || own ? cmd.change() : installsGlobally(cmd);
};

const pip = subcommands({
  "list show freeze check index tree inspect debug": read,
  "install uninstall sync": pipInstall,
  "compile download wheel cache": change,
});

const runTool: Program = (cmd) => {
  const [spec = "", ...args] = cmd.leadingOptions("--from --with --python -p --spec").rest;
  cmd.run([spec.replace(/(@|==).*$/, ""), ...args]);
};

const runInProject: Program = (cmd) => {
  const options = cmd.leadingOptions(
    "--with --with-requirements --python -p --project --directory --package --extra --group --env-file -n --name",
  );
  const [first = ""] = options.rest;
  const words = options.has("-m --module")
    ? ["python", "-m", ...options.rest]
    : /\.py$|^-$/.test(first)
      ? ["python", ...options.rest]
      : options.rest;
  if (/^https?:/.test(first)) cmd.risky("downloaded", "Runs code straight from the network");
  else cmd.with(words, options.value("--directory")).run(words, { inProject: true });
};

const projectManager = subcommands(
  {
    "show list tree check version info graph export search": read,
    "sync lock add remove install uninstall update init new venv env shell": change,
    "build test": check,
    "fmt format": formatter,
    "cache clean": localChange,
    develop: change,
    run: runInProject,
    pip,
    publish: unlessDryRun(publishes),
    tool: subcommands({ run: runTool, "list dir": read }, { otherwise: installsGlobally }),
    "python self config": subcommands({ "list find dir": read, pin: change }, { otherwise: installsGlobally }),
  },
  { valued: "--project --python", folder: "--directory -C" },
);

export const python: Family = {
  "python pypy py ipython": interpreter,
  pip,
  "uv poetry pdm pipenv hatch rye pixi flit maturin": projectManager,
  uvx: runTool,
  pipx: subcommands({ run: runTool, list: read }, { otherwise: installsGlobally }),
  "conda mamba micromamba": subcommands(
    {
      "list info search deactivate": read,
      "shell.bash shell.zsh": printsSetup,
      activate: (cmd) => cmd.set("VIRTUAL_ENV", "conda"),
      run: runInProject,
      env: subcommands({ "list export": read }, { otherwise: installsGlobally }),
    },
    { otherwise: installsGlobally },
  ),
  "pyenv rbenv nodenv goenv jenv": subcommands(
    { "versions version which root prefix": read, init: printsSetup, local: change, exec: projectWrapper() },
    { otherwise: installsGlobally },
  ),
  "pytest py.test mypy pyright basedpyright ty pyrefly flake8 pylint pyflakes pycodestyle bandit vulture pip-audit coverage sphinx-build behave":
    check,
  "tox nox": (cmd) => runNamedTask(cmd, cmd.options("-e -s").value("-e -s") ?? "test", []),
  ruff: (cmd) => (cmd.args[0] === "format" ? formatter(cmd) : linter(cmd)),
  "black isort autopep8 yapf autoflake pyupgrade": formatter,
  "venv virtualenv": (cmd) => cmd.change(cmd.options("-p --python").operands[0]),
  "pip-compile pip-sync uvicorn gunicorn hypercorn streamlit http.server jupyter daphne granian marimo papermill nbconvert cython cythonize pyinstaller nuitka stubgen datamodel-codegen pybabel towncrier":
    change,
  "pipdeptree pip-licenses snakeviz": read,
  "django-admin": django,
  "flask fastapi": (cmd) => runNamedTask(cmd, cmd.options("--app -A").operands.slice(0, 2).join(" "), []),
  "mkdocs mike": (cmd) => runNamedTask(cmd, cmd.args[0] ?? "", []),
  twine: subcommands({ check }, { otherwise: publishes }),
  "pre-commit prek lefthook": subcommands(
    { run: check, "validate-config": read },
    { otherwise: withOption("--global", installsGlobally, change) },
  ),
};
