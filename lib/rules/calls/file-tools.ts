import type { JsonObject } from "@/lib/text/json";
import { altering, deleting, reading, writing } from "./file-access";
import { editsIn, type FileOperation, fileShapeOf, PATH_FIELDS, SOURCE_FIELDS, TARGET_FIELDS } from "./file-shapes";
import { HOLE, type Part, risky } from "./part";
import { hasNamedWorkspace, locate, placeOf, type Site } from "./site";
import { toolKey, toolKeys } from "./tool-names";

const WRITING_TOOLS =
  toolKeys(`write write_file create_file write_to_file edit edit_file multi_edit notebook_edit replace replace_in_file
  search_replace str_replace apply_diff insert_content append_file fs_write`);
export const DELETING_TOOLS = toolKeys("delete_file remove_file rm");
const EDITORS = toolKeys("str_replace_editor str_replace_based_edit_tool text_editor");
export const PATCH_TOOLS = toolKeys("apply_patch patch");

const MAX_PATHS = 1_000;
const MAX_PATCH_PATHS = 5_000;

export function pathsIn(args: JsonObject, site: Site, fields = PATH_FIELDS): string[] {
  const given = fields.flatMap((field) => args[field]).filter((path) => typeof path === "string");
  return given.length > MAX_PATHS
    ? [`${HOLE}${given.length} paths`]
    : given.map((path) => locate(path, site.cwd, site.home));
}

function patching(args: JsonObject, site: Site): Part[] {
  const patch = Object.values(args)
    .flat()
    .filter((value) => typeof value === "string")
    .join("\n");
  let count = 0;
  function named(pattern: RegExp): string[] {
    const paths: string[] = [];
    for (const [, name = ""] of patch.matchAll(pattern)) {
      if (++count > MAX_PATCH_PATHS) break;
      paths.push(locate(name.trim().replace(/^"?[ab]\/|^"|"$/g, ""), site.cwd, site.home));
    }
    return paths;
  }
  const deleted = [
    ...named(/^\*\*\* Delete File: (.+)$/gm),
    ...named(/(?<![^\n])--- ([^\t\n]+)(?:\t[^\n]*)?\n\+\+\+ \/dev\/null/g),
    ...named(/^rename from (.+)$/gm),
  ];
  const written = named(
    /^(?:\*\*\* (?:Add File|Update File|Move to): |\+\+\+ |rename to |copy to )([^\t\n]+)/gm,
  ).filter((path) => path !== "/dev/null");
  return [
    ...deleted.map((path) => deleting(path, site, false)),
    ...written.map((path) => writing(path, site)),
    ...(count > MAX_PATCH_PATHS ? [risky("unparsable", "Changes too many files to be read with confidence")] : []),
  ];
}

export const isFileTool = (tool: string) =>
  [WRITING_TOOLS, DELETING_TOOLS, EDITORS, PATCH_TOOLS].some((tools) => tools.has(toolKey(tool)));

/** An editor's `command` names its operation, and a patch tool's holds the patch. */
export function isFileToolCommand(tool: string, command: string | string[]): boolean {
  const words = [command].flat();
  if (EDITORS.has(toolKey(tool)) || /(editor|fs_?write|edit_tool)$/i.test(tool))
    return /^(view|create|write|append|str_replace|insert|undo_edit)$/.test(words.join(" "));
  const patch = words.length === 2 && PATCH_TOOLS.has(toolKey(words[0] ?? "")) ? words[1] : words[0];
  return PATCH_TOOLS.has(toolKey(tool)) && /^\s*(\*\*\* Begin Patch|diff --git |--- )/.test(patch ?? "");
}

function operating(operation: FileOperation, args: JsonObject, site: Site): Part[] {
  const paths = pathsIn(args, site);
  if (operation === "move" || operation === "copy") {
    const sources = [...paths, ...pathsIn(args, site, SOURCE_FIELDS)];
    const targets = pathsIn(args, site, TARGET_FIELDS);
    // Within the workspace a move loses nothing. Out of it, it takes something away.
    const stays = [...sources, ...targets].every((path) => placeOf(path, site) === "workspace");
    const taken = sources.map((path) =>
      stays && !/\/\.[^/]+$/.test(path) ? altering(path, site) : deleting(path, site, true),
    );
    const read = sources.map((path) => reading(path, site));
    const written = targets.map((path) => writing(path, site));
    return targets.length === 0 ? [] : [...read, ...written, ...(operation === "move" ? taken : [])];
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

/** Nothing, if it is not a tool that changes files. */
export function classFileTool(tool: string, args: JsonObject, site: Site): Part[] | undefined {
  const key = toolKey(tool);
  const paths = pathsIn(args, site);
  let parts: Part[];
  if (EDITORS.has(key) && args.command === "view") parts = paths.map((path) => reading(path, site));
  else if (key === "appendfile" || (WRITING_TOOLS.has(key) && args.command === "append"))
    parts = operating("append", args, site);
  else if (WRITING_TOOLS.has(key) || EDITORS.has(key)) parts = paths.map((path) => writing(path, site));
  else if (DELETING_TOOLS.has(key)) parts = paths.map((path) => deleting(path, site, Boolean(args.recursive)));
  else if (PATCH_TOOLS.has(key)) parts = [...patching(args, site), ...paths.map((path) => writing(path, site))];
  else {
    const edits = editsIn(args).map((edit) => classByShape(tool, edit, site));
    return edits.every((edit) => edit !== undefined) ? edits.flat() : undefined;
  }
  return parts.length > 0 ? parts : [risky("unparsable", "Changes a file, but does not say which")];
}
