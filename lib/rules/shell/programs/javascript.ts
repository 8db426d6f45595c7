import { HOLE } from "@/lib/rules/calls/part";
import { judgeInlineCode } from "../inline-code";
import type { Invocation, Program } from "../invocation";
import { judgeTask, runFile, runNamedTask } from "../scripts";
import { isStdin, runStdin } from "./shells";
import {
  change,
  check,
  deploys,
  type Family,
  formatter,
  installsGlobally,
  linter,
  localChange,
  printsSetup,
  publishes,
  read,
  risk,
  showsSecrets,
  subcommands,
  unlessDryRun,
  withOption,
  wrapper,
} from "./table";

const RUNTIME_VALUED =
  "-e --eval -p --print -r --require --import --loader --env-file --input-type -C --conditions --tsconfig -P --project";

function runtime(cmd: Invocation): void {
  const options = cmd.with(cmd.args.map((arg) => (arg === "-pe" ? "-e" : arg))).leadingOptions(RUNTIME_VALUED);
  const [file, ...args] = options.rest[0] === "watch" ? options.rest.slice(1) : options.rest;
  const code = options.values("-e --eval -p --print");
  if (code.length > 0) judgeInlineCode(cmd, code.join("\n"));
  else if (options.has("--run")) judgeTask(cmd, options.value("--run") ?? file ?? HOLE);
  else if (options.has("--test -c --check")) cmd.check();
  else if (file !== undefined && !isStdin(file)) runFile(cmd, file, args, "other");
  else if (options.has("-v -h")) cmd.read();
  else runStdin(cmd, "other");
}

/** `npx`: the package's name stands for its program. */
function runPackage(cmd: Invocation): void {
  const options = cmd.leadingOptions("-p --package -c --call -w --workspace --prefix --registry");
  const [spec, ...args] = options.rest;
  const line = options.value("-c --call");
  if (line !== undefined || spec === undefined) return cmd.script(line ?? "");
  if (/^(\w+:|git\+)/.test(spec)) return cmd.risky("downloaded", "Runs a package straight from an address");
  const name = spec.replace(/(.)@[^/]*$/, "$1");
  if (/^(@[\w-]+\/)?create(-|$)/.test(name)) return cmd.change();
  const program = SCOPED_PROGRAMS[name] ?? name.replace(/^@([\w-]+)\//, "$1:");
  // With these, only what the project has installed can run.
  const inProject = cmd.frame.inProject || options.has("--no --no-install --offline");
  return cmd.run([program, ...args.filter((arg, index) => index > 0 || arg !== "--")], { inProject });
}

const SCOPED_PROGRAMS: Record<string, string> = {
  "@biomejs/biome": "biome",
  "@playwright/test": "playwright",
  "@changesets/cli": "changeset",
  "@angular/cli": "ng",
  "@tailwindcss/cli": "tailwindcss",
  "@anthropic-ai/claude-code": "claude",
  "@openai/codex": "codex",
  "@google/gemini-cli": "gemini",
  "@github/copilot": "copilot",
  "@nestjs/cli": "nest",
  "@redocly/cli": "redocly",
  "@stoplight/spectral-cli": "spectral",
  "@mermaid-js/mermaid-cli": "mmdc",
  "@marp-team/marp-cli": "marp",
  "@arethetypeswrong/cli": "attw",
  "@typescript/native-preview": "tsgo",
  "@tauri-apps/cli": "tauri",
  "@vscode/vsce": "vsce",
  "@11ty/eleventy": "eleventy",
  "npm-check-updates": "ncu",
  "markdownlint-cli": "markdownlint",
  typescript: "tsc",
};

const WORKSPACE_OPTIONS = "-w --workspace --filter -F --loglevel --registry --reporter";
const FOLDER_OPTIONS = "--prefix -C --dir --cwd";

const installs: Program = (cmd) => {
  const options = cmd.options(`${FOLDER_OPTIONS} --location`);
  if (options.operands.some((name) => /^holdpoint(-sdk)?(@|$)/.test(name)))
    cmd.risky("gate", "Changes the installed Holdpoint");
  return options.has("-g --global") || options.value("--location") === "global"
    ? installsGlobally(cmd)
    : cmd.change(options.value(FOLDER_OPTIONS));
};

/** The managers that run a file, a script or an installed program by its bare name. */
function runByName(cmd: Invocation): void {
  const options = cmd.leadingOptions(
    `${WORKSPACE_OPTIONS.replace("-w ", cmd.name === "npm" ? "-w " : "")} ${FOLDER_OPTIONS}`,
  );
  const [name, ...args] = options.rest;
  const there = cmd.with(args, options.value(FOLDER_OPTIONS));
  if (name === undefined) return cmd.read();
  if (/\.[cm]?[jt]sx?$|^\.{0,2}\//.test(name)) return runFile(there, name, args, "other");
  runNamedTask(there, name, args);
  // A script of that name would win, but there may be none.
  if (cmd.name !== "npm" && cmd.walk.findProgram(name))
    cmd.suspect(
      () => (args.length > 0 || /^(vercel|netlify)$/.test(name) ? there.run([name, ...args]) : undefined),
      true,
    );
}

const changesPackage = risk("remote", "Changes a published package");

const MANAGER_COMMANDS: Family = {
  "ls list ll view info show v outdated why explain search root prefix bin whoami ping doctor fund licenses query pm":
    read,
  "install i ci add remove rm uninstall un update up upgrade dedupe prune rebuild import patch": installs,
  "init create pack version pkg": change,
  audit: (cmd) => (cmd.args.some((arg) => /^(--)?fix$/.test(arg)) ? cmd.change() : cmd.read()),
  "cache store": localChange,
  "test t": check,
  "run run-script task": runByName,
  exec: (cmd) => runPackage(cmd.name === "npm" ? cmd : cmd.with(["--no", ...cmd.args])),
  "x dlx": runPackage,
  publish: unlessDryRun(publishes),
  "unpublish deprecate": changesPackage,
  "dist-tag owner access": subcommands({ "ls list": read }, { otherwise: changesPackage }),
  "login logout adduser token": showsSecrets,
  "link unlink global self-update": installsGlobally,
  "config c": subcommands(
    { "get list ls": (cmd) => (/auth|token/i.test(cmd.args.join()) ? showsSecrets(cmd) : cmd.read()) },
    { otherwise: risk("outside", "Changes the package manager's settings") },
  ),
  workspace: (cmd) => manager(cmd.with(cmd.args.slice(1))),
  "npm recursive": (cmd) => manager(cmd),
  workspaces: subcommands({ "list info": read, "foreach run": (cmd) => manager(cmd) }),
};

function manager(cmd: Invocation): void {
  const leading = cmd.leadingOptions(`${WORKSPACE_OPTIONS} ${FOLDER_OPTIONS}`);
  if (cmd.name === "bun" && leading.has("-e --eval -p --print")) return runtime(cmd);
  if (leading.has("-g --global") && !/^(ls|list|root|bin|outdated)$/.test(leading.rest[0] ?? ""))
    return installsGlobally(cmd);
  return (cmd.name === "npm" ? npm : otherManagers)(cmd);
}

const settings = { folder: FOLDER_OPTIONS, otherwise: runByName, bare: withOption("-v -h", read, change) };
const npm = subcommands(MANAGER_COMMANDS, { ...settings, valued: WORKSPACE_OPTIONS });
const otherManagers = subcommands(MANAGER_COMMANDS, { ...settings, valued: WORKSPACE_OPTIONS.replace("-w ", "") });

/** A framework's own command line: `build`, `dev`, `deploy` and the like say what they do. */
const byTaskName: Program = (cmd) => judgeTask(cmd, cmd.options().operands[0] ?? "start");

export const javascript: Family = {
  "node nodejs tsx ts-node vite-node nodemon zx esno jiti babel-node ts-node-dev": runtime,
  "npm pnpm yarn bun": manager,
  "npx bunx pnpx": runPackage,
  deno: subcommands({
    "test check lint bench compile": check,
    fmt: formatter,
    "info doc": read,
    "run serve": runtime,
    eval: (cmd) => judgeInlineCode(cmd, cmd.options().operands.join("\n")),
    task: runByName,
    "add remove install cache init": installs,
    "publish deploy": unlessDryRun(publishes),
  }),
  "tsc tsgo vue-tsc svelte-check jest vitest mocha ava tap c8 karma knip publint attw madge depcheck esbuild rollup webpack tsup tsdown swc babel rolldown rspack rsbuild rslib unbuild microbundle bunchee ncc terser uglifyjs tsc-alias ngc flow rescript vscode-test":
    check,
  "eslint oxlint stylelint markdownlint markdownlint-cli2 standard xo cspell": linter,
  "prettier dprint oxfmt": withOption("--write -w", change, check),
  "biome ultracite": (cmd) => (/^(init|migrate|fix)$/.test(cmd.args[0] ?? "") ? cmd.change() : linter(cmd)),
  "playwright cypress": subcommands(
    { "test run": check, "install-deps": installsGlobally },
    { otherwise: withOption("--with-deps", installsGlobally, localChange) },
  ),
  "next vite astro nuxt nuxi svelte-kit remix ng nest expo react-native storybook parcel gatsby docusaurus vitepress eleventy tauri electron electron-vite electron-forge react-scripts react-router vue-cli-service craco wxt plasmo nitro quasar ember wails":
    byTaskName,
  "tailwindcss postcss sass shadcn shadcn-ui shadcn-vue shadcn-svelte typedoc graphql-codegen openapi-typescript husky lint-staged patch-package ncu serve http-server live-server lessc orval kubb tsr lingui i18next-parser node-gyp napi jscodeshift cem svgr repomix taze":
    change,
  changeset: subcommands({ status: read, publish: publishes }, { otherwise: change, bare: change }),
  "wait-on envinfo semver browserslist": read,
  "electron-builder": (cmd) =>
    (cmd.options("-p --publish").value("-p --publish") ?? "never") === "never" ? cmd.check() : publishes(cmd),
  vsce: subcommands({ "ls show": read, package: check }, { otherwise: publishes }),
  "semantic-release release-it np ovsx jsr": unlessDryRun(publishes),
  "eas gh-pages surge": deploys,
  "cross-env": (cmd) => cmd.run(["env", ...cmd.args]),
  "dotenv nyc": wrapper("-e -c -v --reporter"),
  corepack: (cmd) => (/^(npm|pnpm|yarn)$/.test(cmd.args[0] ?? "") ? cmd.run(cmd.args) : installsGlobally(cmd)),
  "nvm fnm volta": subcommands(
    { "use ls list current which ls-remote": read, env: printsSetup },
    { otherwise: installsGlobally },
  ),
};
