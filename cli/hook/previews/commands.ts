// A held call as the commands that it would run. Nothing here runs them.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import type { ToolCall } from "@/cli/hook/events";
import { type Audience, withoutLinks } from "@/cli/hook/tree/file-content";
import type { Look } from "@/cli/hook/tree/look";
import type { PreviewInput } from "@/lib/contract/evidence";
import { classCommands, commandsIn } from "@/lib/rules/calls/command-argument";
import { classFileTool } from "@/lib/rules/calls/file-tools";
import { HOLE, isResolved, type Part, type SimpleCommand } from "@/lib/rules/calls/part";
import { locate, type Site, type Surroundings, siteOf } from "@/lib/rules/calls/site";
import { Options } from "@/lib/rules/shell/options";
import { toPosix } from "@/lib/rules/workspace";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { maskTokens } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";

export type Command = {
  /** The program, with its subcommand if it is git: "rm", "git push". */
  name: string;
  args: string[];
  /** Nothing if it cannot be known beforehand. */
  folder: string | undefined;
  /** Set if git's own options send it somewhere other than where its words say. */
  isRedirected: boolean;
  parts: Part[];
  /** For a sentence. */
  shown: string;
};

export type HeldCall = { args: JsonObject; commands: Command[]; parts: Part[]; site: Site; shell?: string };

export type Viewing = { look: Look; audience: Audience };

export type Found = Partial<Omit<PreviewInput, "kind">>;

/** A path as the rules write it, in the form that this machine takes. */
export const localPath = (path: string) =>
  resolve(process.platform === "win32" ? path.replace(/^\/(?=[a-z]:)/, "") : path);

const REDIRECTING_SETTING = /^(remote|url|push|branch)\./i;
const REDIRECTING_VARIABLE = /\bGIT_(DIR|WORK_TREE|INDEX_FILE|NAMESPACE|CONFIG\w*) *=/i;

/** A cmdlet is previewed as the program that does the same. A pattern may stand for what a filter will choose, so not with one. */
function previewedSpelling(spellings: string[][]): string[] {
  const cmdlet = spellings.find(([name = ""]) => /^(Remove|Copy|Move)-Item$/.test(name));
  if (!cmdlet) return spellings[0] ?? [];
  const same = spellings.at(-1) ?? [];
  return same.some((word) => /[*?[]/.test(word)) ? cmdlet : same;
}

function readCommand({ spellings, cwds }: SimpleCommand, parts: Part[], { home }: Site): Command {
  const words = spellings[0] ?? [];
  const [program = "", ...rest] = previewedSpelling(spellings);
  const name = posix.basename(program);
  const git =
    name === "git" ? new Options(rest, "-C -c --git-dir --work-tree --namespace", { stopAtOperand: true }) : undefined;
  const moved = cwds.map((cwd) => (git?.values("-C") ?? []).reduce((from, to) => locate(to, from, home), cwd));
  // After `cd x;` the rules also reckon with a `cd` that failed. Here the folder can be looked for.
  const folder = moved.every(isResolved) ? moved.map(localPath).findLast(existsSync) : undefined;
  return {
    name: git ? `git ${git.rest[0]}` : name,
    args: git ? git.rest.slice(1) : rest,
    folder: folder && withoutLinks(folder),
    isRedirected: Boolean(
      git?.has("--git-dir --work-tree --namespace") || git?.values("-c").some((each) => REDIRECTING_SETTING.test(each)),
    ),
    parts,
    shown: `"${oneLine(maskTokens(words.join(" ").replaceAll(HOLE, "")), 100)}"`,
  };
}

export function readHeldCall({ tool, args: given }: ToolCall, place: Surroundings & { workspace: string }): HeldCall {
  const home = toPosix(homedir());
  const site = { ...siteOf(place), home, cwd: locate(place.cwd ?? ".", toPosix(place.workspace), home) };
  const args = isJsonObject(given) ? given : {};
  const ofFileTool = classFileTool(tool, given, site);
  if (ofFileTool) return { args, commands: [], parts: ofFileTool, site };

  const lines = commandsIn(given);
  const parts = classCommands(tool, lines, args, site);
  const byCommand = new Map<SimpleCommand, Part[]>();
  for (const part of parts)
    if (part.command) byCommand.set(part.command, [...(byCommand.get(part.command) ?? []), part]);
  const commands = [...byCommand].map(([command, own]) => readCommand(command, own, site));
  return { args, commands, parts, site, shell: typeof lines[0] === "string" ? lines[0] : undefined };
}

/** It throws unless the command is sure to act on the folder that it seems to. */
export function folderOf(command: Command, { commands, shell = "" }: HeldCall): string {
  if (commands.some(({ isRedirected }) => isRedirected) || REDIRECTING_VARIABLE.test(shell))
    throw new Error("The command overrides git's settings or folders.");
  if (!command.folder)
    throw new Error(`The folder of ${command.shown} cannot be known beforehand, or is not there yet.`);
  return command.folder;
}

/** It throws if only the shell will know one of the words. */
export function known(words: string[], { shown }: Command): string[] {
  if (!words.every(isResolved)) throw new Error(`Part of ${shown} cannot be known beforehand.`);
  return words;
}
