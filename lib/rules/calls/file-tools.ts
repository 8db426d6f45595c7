import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { isPatch } from "@/lib/text/patch";
import { altering, copying, deleting, moving, reading, writing } from "./file-access";
import { editsIn, type FileOperation, fileShapeOf, PATH_FIELDS, SOURCE_FIELDS, TARGET_FIELDS } from "./file-shapes";
import { HOLE, type Part, risky } from "./part";
import { patching } from "./patches";
import { hasNamedWorkspace, inOwnFolder, locate, placeOf, type Site } from "./site";
import { toolKey } from "./tool-key";
import { changesFiles, kindOfCall, kindOfName } from "./tool-kinds";

const MAX_PATHS = 1_000;

export function pathsIn(args: JsonObject, site: Site, fields = PATH_FIELDS): string[] {
  const given = fields.flatMap((field) => args[field]).filter((path) => typeof path === "string");
  return given.length > MAX_PATHS
    ? [`${HOLE}${given.length} paths`]
    : given.map((path) => locate(path, site.cwd, site.home));
}

/** The texts among a patch tool's arguments that may be its patch. Harnesses differ in what they call it. */
export function patchesIn(args: unknown): string[] {
  const values = typeof args === "object" && args ? Object.values(args).flat() : [args];
  return values.filter((value): value is string => typeof value === "string" && value.includes("\n"));
}

export const isFileTool = ({ tool, args }: { tool: string; args: unknown }) => changesFiles(kindOfCall(tool, args));

/** An editor's `command` names its operation, and a patch tool's holds the patch. */
export function isFileToolCommand(tool: string, command: string | string[]): boolean {
  const words = [command].flat();
  if (kindOfName(tool) === "editor" || /(editor|fs_?write|edit_tool)$/i.test(tool))
    return /^(view|create|write|append|str_replace|insert|undo_edit)$/.test(words.join(" "));
  const patch = words.length === 2 && kindOfName(words[0] ?? "") === "patch" ? words[1] : words[0];
  return kindOfName(tool) === "patch" && words.length <= 2 && isPatch(patch ?? "");
}

function operating(operation: FileOperation, args: JsonObject, site: Site): Part[] {
  const paths = pathsIn(args, site);
  if (operation === "move" || operation === "copy") {
    const sources = [...paths, ...pathsIn(args, site, SOURCE_FIELDS)];
    const targets = pathsIn(args, site, TARGET_FIELDS);
    return targets.length === 0 ? [] : (operation === "move" ? moving : copying)(sources, targets, site);
  }
  return paths.map((path) => {
    if (operation === "read") return reading(path, site);
    // Such a tool may take a folder without being told that it is one.
    if (operation === "delete") return deleting(path, site, Boolean(args.recursive) || !/\.\w+$/.test(path));
    return operation === "write" ? writing(path, site) : altering(path, site, operation === "folder");
  });
}

/** What a tool that only resembles a file tool would do, if it were one. */
export function suspectFileTool(tool: string, args: JsonObject, site: Site): Part[] {
  const shape = fileShapeOf(tool, args);
  return shape ? operating(shape.operation, args, site) : [];
}

/** A tool with another name is a file tool if that name is only about files, or if it names one in the workspace in full. */
function classByShape(tool: string, args: JsonObject, site: Site): Part[] | undefined {
  const shape = fileShapeOf(tool, args);
  if (!shape || shape.hasOtherFields) return undefined;
  // From another folder, only a path that is given in full leads into the workspace.
  const paths = pathsIn(args, { ...site, cwd: "/(elsewhere)" }, [...PATH_FIELDS, ...SOURCE_FIELDS, ...TARGET_FIELDS]);
  const isHere = hasNamedWorkspace(site) && paths.every((path) => placeOf(path, site) === "workspace");
  const parts = shape.isCertain || isHere ? operating(shape.operation, args, site) : [];
  return parts.length > 0 ? parts : undefined;
}

/** Returns nothing if the tool does not change files. */
export function classFileTool(tool: string, given: unknown, site: Site): Part[] | undefined {
  const args = isJsonObject(given) ? given : {};
  const kind = kindOfCall(tool, given);
  const paths = pathsIn(args, site);
  const written = () => paths.map((path) => writing(path, site));
  let parts: Part[];
  if (toolKey(tool) === "appendfile" || (kind === "write" && args.command === "append"))
    parts = operating("append", args, site);
  else if (kind === "write" || kind === "edit" || kind === "editor") parts = written();
  else if (kind === "delete")
    parts =
      toolKey(tool) === "delete"
        ? operating("delete", args, site)
        : paths.map((path) => deleting(path, site, Boolean(args.recursive)));
  else if (kind === "patch")
    parts = [...patchesIn(given).flatMap((patch) => patching(patch, inOwnFolder(args, site))), ...written()];
  else {
    const edits = editsIn(args).map((edit) => classByShape(tool, edit, site));
    return edits.every((edit) => edit !== undefined) ? edits.flat() : undefined;
  }
  return parts.length > 0 ? parts : [risky("unparsable", "Changes a file, but does not say which")];
}
