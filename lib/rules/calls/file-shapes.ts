import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";

// Every harness names its file tools differently, but their arguments are alike: a path, and text to put there.

export type FileOperation = "read" | "write" | "append" | "folder" | "delete" | "move" | "copy";

export const PATH_FIELDS = [
  ...wordSet(`file_path filePath path absolute_path notebook_path target_file file filename paths filepath fileName
    file_name file_paths filePaths TargetFile targetFile AbsolutePath relative_path relative_workspace_path pathInProject dirPath`),
];
export const SOURCE_FIELDS = [...wordSet("source src from source_path sourcePath old_path oldPath")];
export const TARGET_FIELDS = [...wordSet("destination dest dst to destination_path destinationPath new_path newPath")];

const fields = (names: string) => new Set([...wordSet(names)].map(toolKey));

const PLACES = new Set([...PATH_FIELDS, ...SOURCE_FIELDS, ...TARGET_FIELDS].map(toolKey));
const TEXTS =
  fields(`content contents text file_text file_content new_content code_content code_edit old_string new_string
  old_str new_str old_text new_text insert_text edits diff patch search replace replacement replacements replacement_chunks
  target_content replacement_content code changes patch_text`);
const DETAILS =
  fields(`explanation instruction instructions instructions_reminder description summary command mode encoding overwrite append
  recursive force dry_run replace_all allow_multiple expected_replacements create_dirs create_directories empty_file
  insert_line line line_count start_line end_line offset limit head tail view_range target_lint_error_ids complexity
  code_markdown_language is_artifact project_path`);

const isFileField = (key: string) => PLACES.has(key) || TEXTS.has(key) || DETAILS.has(key);

type FieldKinds = { hasPlace: boolean; hasText: boolean; hasOtherFields: boolean };

/** Arguments can have a quarter of a million fields, and several rules ask about the same ones. */
const kindsByArguments = new WeakMap<JsonObject, FieldKinds>();

function fieldKindsOf(args: JsonObject): FieldKinds {
  const known = kindsByArguments.get(args);
  if (known) return known;
  const kinds = { hasPlace: false, hasText: false, hasOtherFields: false };
  for (const name of Object.keys(args)) {
    const key = toolKey(name);
    kinds.hasPlace ||= PLACES.has(key);
    kinds.hasText ||= TEXTS.has(key);
    kinds.hasOtherFields ||= typeof args[name] !== "boolean" && !isFileField(key);
  }
  kindsByArguments.set(args, kinds);
  return kinds;
}

export const hasOnlyFileFields = (args: JsonObject) => !fieldKindsOf(args).hasOtherFields;

const VERBS: [FileOperation, RegExp][] = [
  ["delete", /^(delete|remove|rm|unlink|trash)$/],
  ["move", /^(move|rename|mv)$/],
  ["copy", /^(copy|cp)$/],
  ["append", /^append$/],
  ["write", /^(write|create|new|save|edit|editor|replace|insert|overwrite|update|modify|patch|mkdir)$/],
  ["read", /^(read|view|open)$/],
];
const FILE_NOUN = /^(fs|files?|filesystem|str|editor|dir|directory|folder|path)$/;
const FILLER =
  /^(to|in|into|or|and|text|string|content|contents|multi|multiple|based|tool|block|lines?|local|existing)$/;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

/**
 * What a tool does to the file that it names, if its name has a verb for that and its arguments have the shape.
 * `isCertain` says that the name is only about files on this machine: `upload_file` and a cloud drive's `write_file` are not.
 */
export function fileShapeOf(
  tool: string,
  args: JsonObject,
): { operation: FileOperation; isCertain: boolean; hasOtherFields: boolean } | undefined {
  const words = wordsOf(tool.slice(0, 200));
  let operation = VERBS.find(([, verb]) => words.some((word) => verb.test(word)))?.[0];
  if (!operation) return undefined;
  const { hasPlace, hasText, hasOtherFields } = fieldKindsOf(args);
  if (!hasPlace) return undefined;
  if (operation === "write") {
    if (args.command === "view") operation = "read";
    else if (args.append === true || [args.mode, args.command].includes("append")) operation = "append";
    else if (words.some((word) => /^(dir|directory|folder|mkdir)$/.test(word))) operation = "folder";
    else if (!hasText) return undefined;
  }
  const isAboutFiles = (word: string) =>
    word === "mcp" || FILE_NOUN.test(word) || FILLER.test(word) || VERBS.some(([, verb]) => verb.test(word));
  return {
    operation,
    isCertain: words.every(isAboutFiles) && words.some((word) => FILE_NOUN.test(word)),
    hasOtherFields,
  };
}

const MAX_EDITS = 1_000;

/** A tool that edits several files lists them, each with the arguments that a tool for one file would take. */
export function editsIn(args: JsonObject): JsonObject[] {
  const [list, another] = [args.edits, args.replacements, args.changes].filter((each) => each !== undefined);
  if (another !== undefined || !Array.isArray(list) || list.length > MAX_EDITS) return [args];
  const { edits, replacements, changes, ...rest } = args;
  if (!Object.keys(rest).every((name) => DETAILS.has(name))) return [args];
  return list.length > 0 && list.every(isJsonObject) ? list.map((edit) => ({ ...rest, ...edit })) : [args];
}
