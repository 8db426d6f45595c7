import { posix } from "node:path";
import { isResolved } from "@/lib/rules/calls/part";
import type { Site } from "@/lib/rules/calls/site";
import { Options } from "@/lib/rules/shell/options";
import { printedBy, type RanCommand } from "../commands";
import type { ShellCommand } from "../commands/flatten";
import { absolutePath } from "../places";
import type { Edit } from "./edit";
import { editsOfPatch } from "./patch";

const known = (text?: string) => (text !== undefined && isResolved(text) ? text : undefined);

/** What a command prints, where its words or its here-document say. */
function textFrom(command: ShellCommand): string | undefined {
  const [name, operand] = command.typed;
  if (name === undefined || name === ":") return "";
  return known(name === "cat" && operand === undefined ? command.stdin : printedBy(command));
}

function textInto({ stdin, pipe }: ShellCommand): string | undefined {
  const [source, another] = pipe?.stages[pipe.stage - 1] ?? [];
  return known(stdin) ?? (source && !another ? textFrom(source) : undefined);
}

function writing(path: string, text: string | undefined, append: boolean): Edit {
  if (!append) return { does: "write", path, text };
  return text === undefined ? { does: "change", path } : { does: "append", path, text };
}

function transfers(name: string, args: string[]): Edit[] {
  const options = new Options(args, "-t --target-directory");
  const folder = options.value("-t --target-directory");
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const target = folder ?? options.operands.at(-1) ?? "";
  return sources.map((path) => {
    const looksLikeFolder =
      /(^|\/)\.{0,2}$/.test(target) || (posix.extname(path) !== "" && !posix.basename(target).includes("."));
    const to = folder || sources.length > 1 || looksLikeFolder ? `${target}/${posix.basename(path)}` : target;
    return name === "mv" ? { does: "move", path, to } : { does: "write", path: to };
  });
}

function editsOfProgram(command: RanCommand): Edit[] {
  const viaGit = command.name === "git";
  const [name = "", ...args] = viaGit
    ? new Options(command.words.slice(1), "-c", { stopAtOperand: true }).rest
    : [command.name, ...command.words.slice(1)];
  const options = new Options(args, "-s --source");
  const changing = (paths: string[]) => paths.map((path): Edit => ({ does: "change", path }));
  if (options.has("--dry-run --cached --check --staged")) return [];
  switch (viaGit && !/^(rm|mv)$/.test(name) ? `git ${name}` : name) {
    case "rm":
    case "unlink":
      return options.operands.map((path) => ({ does: "delete", path, recursive: options.has("-r -R --recursive") }));
    case "mv":
    case "cp":
      return transfers(name, args);
    case "tee":
      return options.operands.map((path) => writing(path, textInto(command), options.has("-a --append")));
    case "apply_patch":
    case "applypatch":
      return editsOfPatch(textInto(command) ?? args[0] ?? "");
    case "patch":
    case "git apply":
      return options.has("-R --reverse") ? [] : editsOfPatch(textInto(command) ?? "");
    case "git restore":
      return changing(options.operands);
    case "git checkout":
      return changing(options.literal);
    default:
      // The rules for calls know which operands these edit in place.
      return /^(g?sed|perl|g?awk|yq|sd)$/.test(name)
        ? changing(
            command.parts.flatMap(
              (part) =>
                (part.class !== "read" && part.hazard !== "secrets" && part.path !== command.cwd && part.path) || [],
            ),
          )
        : [];
  }
}

/** What a simple command does to files, as far as its words show. Paths are absolute. */
export function editsOfCommand(command: RanCommand, site: Site): Edit[] {
  if (command.conditional) return [];
  const { stdout } = command;
  const edits = [
    ...editsOfProgram(command),
    ...(stdout ? [writing(stdout.path, textFrom(command), stdout.append)] : []),
  ];
  // The rules for calls were given such words with the variables' names in place of their values.
  const hasUnknowns = !command.typed.every(isResolved);
  return edits
    .filter(({ path }) => !(hasUnknowns && isResolved(path) && /[$`]/.test(path)))
    .map((edit) => located(edit, command.cwd, site));
}

export function located(edit: Edit, cwd: string, site: Site): Edit {
  const path = absolutePath(edit.path, cwd, site);
  return edit.does === "move" ? { ...edit, path, to: absolutePath(edit.to, cwd, site) } : { ...edit, path };
}
