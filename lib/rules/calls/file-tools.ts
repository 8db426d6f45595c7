import type { JsonObject } from "@/lib/text/json";
import { deleting, reading, writing } from "./file-access";
import { HOLE, type Part, risky } from "./part";
import { locate, type Site } from "./site";
import { toolKey, toolKeys } from "./tool-names";

const WRITING_TOOLS =
  toolKeys(`write write_file create_file write_to_file edit edit_file multi_edit notebook_edit replace replace_in_file
  search_replace str_replace apply_diff insert_content append_file`);
export const DELETING_TOOLS = toolKeys("delete_file remove_file rm");
const EDITORS = toolKeys("str_replace_editor str_replace_based_edit_tool text_editor");
export const PATCH_TOOLS = toolKeys("apply_patch patch");

export const PATH_FIELDS = [
  "file_path",
  "filePath",
  "path",
  "absolute_path",
  "notebook_path",
  "target_file",
  "file",
  "filename",
  "paths",
];

const MAX_PATHS = 1_000;
const MAX_PATCH_PATHS = 5_000;

export function pathsIn(args: JsonObject, site: Site): string[] {
  const given = PATH_FIELDS.flatMap((field) => args[field]).filter((path) => typeof path === "string");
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
  if (EDITORS.has(toolKey(tool))) return /^(view|create|str_replace|insert|undo_edit)$/.test(words.join(" "));
  const patch = words.length === 2 && PATCH_TOOLS.has(toolKey(words[0] ?? "")) ? words[1] : words[0];
  return PATCH_TOOLS.has(toolKey(tool)) && /^\s*(\*\*\* Begin Patch|diff --git |--- )/.test(patch ?? "");
}

/** Nothing, if it is not a tool that changes files. */
export function classFileTool(tool: string, args: JsonObject, site: Site): Part[] | undefined {
  const key = toolKey(tool);
  const paths = pathsIn(args, site);
  let parts: Part[];
  if (EDITORS.has(key) && args.command === "view") parts = paths.map((path) => reading(path, site));
  else if (WRITING_TOOLS.has(key) || EDITORS.has(key)) parts = paths.map((path) => writing(path, site));
  else if (DELETING_TOOLS.has(key)) parts = paths.map((path) => deleting(path, site, Boolean(args.recursive)));
  else if (PATCH_TOOLS.has(key)) parts = [...patching(args, site), ...paths.map((path) => writing(path, site))];
  else return undefined;
  return parts.length > 0 ? parts : [risky("unparsable", "Changes a file, but does not say which")];
}
