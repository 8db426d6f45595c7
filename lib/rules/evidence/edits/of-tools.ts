import { PATH_FIELDS } from "@/lib/rules/calls/file-shapes";
import { patchesIn } from "@/lib/rules/calls/file-tools";
import { toolKey } from "@/lib/rules/calls/tool-key";
import { kindOfName } from "@/lib/rules/calls/tool-kinds";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import type { RecordedCall } from "../record";
import type { Edit } from "./edit";
import { editsOfPatch } from "./patch";

const firstText = (...values: unknown[]) => values.find((value) => typeof value === "string");

export const pathIn = (args: JsonObject) => firstText(...PATH_FIELDS.map((name) => args[name]));

function replacement(path: string, args: JsonObject, before?: string): Edit {
  const old = firstText(args.old_string, args.old_str, args.oldString, args.oldText);
  const text = firstText(args.new_string, args.new_str, args.newString, args.newText) ?? "";
  if (old === undefined) return { does: "change", path };
  // With nothing to replace, these tools make the file.
  if (old === "") return { does: "write", path, text, existed: false };
  return {
    does: "replace",
    path,
    old,
    text,
    before,
    everywhere: args.replace_all === true || args.replaceAll === true || args.allow_multiple === true,
  };
}

/** Whether a tool's reply says that the file was there before. */
function existed(output: unknown): boolean | undefined {
  const reply =
    (isJsonObject(output) ? firstText(output.type, output.llmContent) : firstText(output))?.slice(0, 1_200) ?? "";
  if (/^(create$|File created|Successfully created)/.test(reply)) return false;
  return /^(update$|The file .* has been (updated|overwritten)|Successfully overwrote)/.test(reply) || undefined;
}

/** What a call to a file tool does. Paths are as the agent gave them. */
export function editsOfTool({ tool, args, output }: RecordedCall): Edit[] {
  const key = toolKey(tool);
  const patched = kindOfName(tool) === "patch" ? patchesIn(args).flatMap(editsOfPatch) : [];
  if (patched.length > 0) return patched;
  const path = isJsonObject(args) && pathIn(args);
  if (!path || args.command === "view") return [];
  if (kindOfName(tool) === "delete") return [{ does: "delete", path, recursive: Boolean(args.recursive) }];
  // Claude Code's hook passes on what the file held.
  const before = isJsonObject(output) ? firstText(output.originalFile, output.originalFileContents) : undefined;
  if (Array.isArray(args.edits))
    return args.edits
      .filter(isJsonObject)
      .map((edit, index) => replacement(path, edit, index === 0 ? before : undefined));
  const added = firstText(args.new_source, args.insert_text, args.command === "insert" && args.new_str);
  if (added !== undefined && args.edit_mode !== "delete") {
    const replacesCell = key === "notebookedit" && args.edit_mode !== "insert";
    return [{ does: "append", path, text: added }, ...(replacesCell ? [{ does: "change", path } as const] : [])];
  }
  const text = firstText(args.content, args.file_text, args.contents, args.text);
  if (text === undefined) return [replacement(path, args, before)];
  if (/append|insert/.test(key) || args.command === "append") return [{ does: "append", path, text }];
  return [
    {
      does: "write",
      path,
      text,
      before,
      existed: args.command === "create" || key === "create" ? false : existed(output),
    },
  ];
}
