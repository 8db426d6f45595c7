import { posix } from "node:path";
import { HOLE, isResolved, wordSet } from "@/lib/rules/calls/part";
import { placeOf, shortPath } from "@/lib/rules/calls/site";
import { wordsOf } from "@/lib/rules/calls/verbs";
import { judgeInlineCode } from "./inline-code";
import type { Invocation } from "./invocation";
import { apparentEffect, graveSubcommand, isNamedAsProject } from "./unfamiliar";

// The project's own scripts and tasks, of which only the name can be read, and programs that are not known at all.

const SHIPS = /^(pre|post|re|un)?(deploy|publish|release)(s|er|ment|ing)?$/;
const CHECKS = wordSet(
  "test tests spec specs e2e build compile lint check checks typecheck types tsc verify validate vet ci coverage bench assemble package clippy analyze jest vitest mocha pytest rspec",
);
const FIXES = wordSet("fix write update");
const DATABASE_TASK =
  /\b(db|database|ecto|prisma|flyway|liquibase)\b.*\b(migrate|upgrade|downgrade|drop|reset|push|seed|rollback|setup|wipe|truncate|restore|load|clean|purge)\b|^migrate( (up|down|reset|latest|run|dev|fresh))?$|^(drop|reset|wipe|seed) (db|database)$/;

/** In `check-release` and `build:release` the second word only says what is checked or built. */
const ONLY_ABOUT_SHIPPING =
  /^(check|lint|validate|verify) (deploy|publish|release)\w*$|^(deploy|publish|release) (check|lint|validate|verify)$|^(build|compile) release$/;
const DESTROYS = /^(destroy|nuke|wipe)\b|\b(destroy|nuke|wipe)$/;
const SENDS = /^(push|upload)\b|(?<!\bpre) (push|upload)$/;

const namesCheck = (words: string[]) => words.some((word) => CHECKS.has(word));

/** Classes a task by its name. */
export function judgeTask(cmd: Invocation, name: string): void {
  const words = wordsOf(name.slice(0, 500));
  if (!isResolved(name)) cmd.risky("unresolved", `Runs a task that cannot be known beforehand: ${name}`);
  // In `assembleRelease` the word only names a build variant.
  else if (/(^|:)(assemble|bundle|compile|lint|test)\w*Release/.test(name)) cmd.check();
  else if (ONLY_ABOUT_SHIPPING.test(words.join(" "))) cmd.check();
  else if (words.some((word) => SHIPS.test(word)) || /^(jib|jib:build|docker[:-]?push|uploadArchives)$/i.test(name))
    cmd.risky("remote", `Runs ${name}, whose name says that it ships something`);
  else if (DATABASE_TASK.test(words.join(" ")))
    cmd.risky("database", `Runs ${name}, whose name says that it changes a database`);
  else if (namesCheck(words) && !words.some((word) => FIXES.has(word))) cmd.check();
  else if (DESTROYS.test(words.join(" ")))
    cmd.risky("delete", `Runs ${name}, whose name says that it destroys something`);
  else if (SENDS.test(words.join(" "))) cmd.risky("remote", `Runs ${name}, whose name says that it sends something`);
  else cmd.change();
}

export function runNamedTask(cmd: Invocation, name: string, args: string[]): void {
  judgeTask(cmd, name);
  judgeArguments(cmd, name, args);
}

/** A program that does many things is told which by its first arguments. */
function judgeArguments(cmd: Invocation, name: string, args: string[]): void {
  const grave = graveSubcommand(args, namesCheck(wordsOf(posix.basename(name).slice(0, 500))));
  if (args[0] && grave && SHIPS.test(args[0])) judgeTask(cmd, args[0]);
  else if (grave) cmd.with(args).unknown([...new Set([cmd.typed, name]), ...grave]);
  suspectArguments(cmd, args);
}

/** Runs a file, by itself or through an interpreter. `language` is absent when the file itself says which. */
export function runFile(cmd: Invocation, file: string, args: string[], language?: "shell" | "other"): void {
  if (file !== cmd.typed) cmd.alsoSpelt([file, ...args]);
  for (const path of cmd.paths(file)) {
    const content = cmd.walk.files.get(path);
    const place = placeOf(path, cmd.site);
    const name = posix.basename(path);
    if (content?.downloaded) cmd.risky("downloaded", "Runs code that it has just downloaded");
    else if (content?.text !== undefined) {
      const { text } = content;
      const isShell = language ? language === "shell" : !/^#!(?!.*sh\b)/.test(text);
      if (/\.psm?1$/i.test(name)) cmd.run(["pwsh", "-Command", text]);
      else if (/\.(bat|cmd)$/i.test(name)) cmd.run(["cmd", "/c", text]);
      else if (isShell) cmd.script(text);
      else judgeInlineCode(cmd, text);
    } else if (content)
      cmd.risky("unresolved", "Runs a file that it has just written, whose content cannot be known beforehand");

    if (/\/holdpoint(\/dist\/cli\/[^/]+)?$/.test(path)) cmd.walk.findProgram("holdpoint")?.(cmd.with(args));
    else if (place === "unresolved") cmd.risky("unresolved", `Runs a file that cannot be known beforehand: ${file}`);
    else if (/^test_|[._](test|spec)\.\w+$/.test(name)) cmd.check();
    else if (place === "outside") {
      cmd.suspect(() => judgeTask(cmd, name));
      const there = cmd.with(args);
      if (passesByName(there, name.replace(/\.\w+$/, ""))) suspectStranger(there);
      else there.unknown([shortPath(path, cmd.site)]);
    } else judgeTask(cmd.with(args, cmd.site.workspace ?? "/tmp"), name.replace(/\.\w+$/, ""));
  }
  // Even a script named as a check, such as `ci.sh`, may be told to deploy.
  if (args[0] && SHIPS.test(args[0])) {
    judgeTask(cmd, args[0]);
    suspectArguments(cmd, args);
  } else judgeArguments(cmd, file, args);
}

function passesByName(cmd: Invocation, name: string): boolean {
  const effect = apparentEffect(cmd, name);
  if (effect) cmd[effect]();
  const written = effect === "change" ? cmd.options().operands : [];
  if (effect)
    cmd.suspect(() => cmd.writes(...written, ...cmd.options("-o --out --output").values("-o --out --output")));
  return effect !== undefined;
}

/** A program, or a subcommand of a known one, that is in no table. */
export function runUnfamiliar(cmd: Invocation): void {
  if (passesByName(cmd, cmd.name)) suspectStranger(cmd);
  else runUnknown(cmd);
}

/** A program that is in no table, and may be the project's own. */
export function runUnlisted(cmd: Invocation): void {
  if (cmd.frame.inProject) runNamedTask(cmd, cmd.name, cmd.args);
  else if (isNamedAsProject(cmd.name, cmd.site)) {
    runNamedTask(cmd, cmd.name, cmd.args);
    cmd.reads(...cmd.options().operands.filter(isPath));
  } else runUnfamiliar(cmd);
}

export function runUnknown(cmd: Invocation): void {
  cmd.unknown();
  suspectStranger(cmd);
}

const isPath = (word: string) => /[/.]/.test(word) && !/\s|:\/\//.test(word);

function suspectStranger(cmd: Invocation): void {
  const [subcommand = ""] = cmd.options().operands;
  const words = cmd.args.map((arg) => arg.replace(/^-[^=]*=/, "")).filter((arg) => !/\s/.test(arg));
  cmd.suspect(() => {
    if (SHIPS.test(subcommand)) judgeTask(cmd, subcommand);
    cmd.reads(...words.filter((word) => !isPath(word)));
  });
  cmd.reads(...words.filter(isPath));
  suspectArguments(cmd, cmd.args, true);
}

/** As arguments these are a program's own subcommands far more often than the shell's commands of the same name. */
const EVERYDAY_WORD = /^(export|source|local|eval|at|batch)$/;
/** What follows such an option names a thing, even when a program has that name too. */
const NAMING_OPTION = /^--(agent|provider|harness|backend|engine|model|name|type|kind|mode|format|platform|target)$/;

/** It may be a wrapper, so whatever in its arguments reads as a risky command counts as one. */
export function suspectArguments(cmd: Invocation, args: string[], wary = false): void {
  const { findProgram } = cmd.walk;
  for (const [index, arg] of args.entries()) {
    const text = arg.replace(/^--[\w-]+=/, "").replaceAll(HOLE, "");
    if (/\s/.test(text)) {
      // Arguments are often prose, so one that does not start like a command is read only for an unknown program.
      if (findProgram(/^[\s({!]*(\S*)/.exec(text)?.[1] ?? "")) cmd.suspect(() => cmd.script(text), true);
      else if (wary) cmd.suspect(() => cmd.script(text));
    } else if (EVERYDAY_WORD.test(arg) || NAMING_OPTION.test(args[index - 1] ?? "")) continue;
    else if (findProgram(posix.basename(arg)) && (wary || index < args.length - 1)) {
      cmd.suspect(() => cmd.run(args.slice(index)), index < args.length - 1);
    } else if (/^\.\/[^.]+$|\.(ba)?sh$/.test(arg)) cmd.suspect(() => judgeTask(cmd, posix.basename(arg)));
  }
}
