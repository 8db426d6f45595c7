import { classShell } from "@/lib/rules/shell/walk";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { isFileToolCommand } from "./file-tools";
import { forRulesOnly, type Part } from "./part";
import { inOwnFolder, type Site } from "./site";
import { shellLanguage, toolKey, toolKeys } from "./tool-names";

/** A line of shell, or an argument vector. */
type ShellCommand = string | string[];

function asCommand(value: unknown): ShellCommand[] {
  const isVector = Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === "string");
  return typeof value === "string" || isVector ? [value] : [];
}

/** Every command among a call's arguments. A card shows the first. */
export function commandsIn(args: unknown): ShellCommand[] {
  if (!isJsonObject(args)) return asCommand(args);
  return [
    ...[args.command, args.cmd, args.script].flatMap(asCommand),
    ...asCommand(args.commands).map((lines) => [lines].flat().join("\n")),
  ];
}

/** A `command` that is there, but is neither text nor a list of words. */
export const hasUnreadableCommand = ({ command }: JsonObject) =>
  command !== undefined && command !== null && asCommand(command).length === 0;

export function classCommands(tool: string, commands: ShellCommand[], args: JsonObject, site: Site): Part[] {
  const there = inOwnFolder(args, site);
  return commands.flatMap((command, index) => {
    const parts = classShell(command, there, 1 / commands.length, shellLanguage(tool, args, site));
    // A span points into the command that the card shows.
    return index === 0 ? parts : parts.map((part) => ({ ...part, span: undefined }));
  });
}

const PROMPT_TOOLS = toolKeys("slash_command skill task agent");
const PROMPT_NAME = /^\/[\w:-]+(?=[\s;&|]|$)/;

/** The commands given to a known tool that is no shell. Any tool may go by a known name, so they are classed too. */
export function classStrayCommands(tool: string, args: JsonObject, site: Site): Part[] {
  const commands = commandsIn(args).filter((command) => !isFileToolCommand(tool, command));
  const [only, another] = commands;
  const namesPrompt =
    typeof only === "string" &&
    another === undefined &&
    PROMPT_TOOLS.has(toolKey(tool)) &&
    (PROMPT_NAME.test(only) || (toolKey(tool) === "skill" && /^[\w:-]+$/.test(only)));
  if (!namesPrompt) return classCommands(tool, commands, args, site);
  // In "/review don't merge yet" prose follows the name, so only what is plainly risky counts.
  const afterName = only.replace(PROMPT_NAME, (name) => ":".padEnd(name.length));
  return classCommands(tool, [afterName], args, site).map((part) =>
    part.hazard && part.hazard !== "unparsable" ? part : forRulesOnly(part),
  );
}
