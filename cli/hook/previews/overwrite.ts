import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { structuredPatch } from "diff";
import {
  DiffWriter,
  isSecretFile,
  MAX_FILE_BYTES,
  NO_DIFF,
  shownPath,
  withoutLinks,
} from "@/cli/hook/tree/file-content";
import type { FileInput } from "@/lib/contract/evidence";
import { isResolved } from "@/lib/rules/calls/part";
import { locate } from "@/lib/rules/calls/site";
import { Options } from "@/lib/rules/shell/options";
import { toPosix } from "@/lib/rules/workspace";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { addedText, type Hunk } from "@/lib/text/patch";
import { type Command, type Found, type HeldCall, localPath, type Viewing } from "./commands";

/** A file that is there, with the file that would be copied over it or else what would become of its text. */
type Overwrite = { file: string; source?: string; rewrite?: (text: string) => string | undefined };

const MAX_OVERWRITES = 50;

function statsThroughLinks(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function applyEdit(text: string | undefined, edit: unknown): string | undefined {
  if (text === undefined || !isJsonObject(edit)) return undefined;
  const [old, replacement] = [edit.old_string ?? edit.old_str, edit.new_string ?? edit.new_str];
  if (typeof old !== "string" || typeof replacement !== "string" || !old || !text.includes(old)) return undefined;
  return edit.replace_all || edit.allow_multiple
    ? text.split(old).join(replacement)
    : text.replace(old, () => replacement);
}

function rewriteByTool(args: JsonObject, text: string): string | undefined {
  const content = args.content ?? args.file_text ?? args.contents;
  if (typeof content === "string") return content;
  return (Array.isArray(args.edits) ? args.edits : [args]).reduce<string | undefined>(applyEdit, text);
}

/** Nothing if a hunk's lines are not in the file exactly, as the tool may then match them more loosely. */
function applyHunks(text: string, hunks: Hunk[]): string | undefined {
  let [done, rest] = ["", `\n${text.endsWith("\n") ? text : `${text}\n`}`];
  for (const { lines } of hunks) {
    const [old = "", next = ""] = ["+", "-"].map((other) =>
      lines.flatMap((line) => (line.startsWith(other) ? [] : `\n${line.slice(1)}`)).join(""),
    );
    const at = rest.indexOf(`${old}\n`);
    // With several matches, the tool also goes by the text after `@@`.
    if (lines.length > 0 && (at === -1 || !old || rest.includes(`${old}\n`, at + 1))) return undefined;
    if (lines.length > 0) [done, rest] = [done + rest.slice(0, at) + next, rest.slice(at + old.length)];
  }
  return (done + rest).slice(1);
}

function ofPatches({ parts }: HeldCall): Overwrite[] {
  return [...new Set(parts.flatMap(({ patch }) => patch ?? []))].flatMap((patch): Overwrite[] => {
    const { from, to, hunks } = patch;
    if (!to || !isResolved(to + from)) return [];
    const file = localPath(to);
    if (!from) return [{ file, rewrite: () => addedText(patch) }];
    if (from !== to && hunks.length === 0) return [{ file, source: localPath(from) }];
    return [{ file, rewrite: (text) => (from === to ? applyHunks(text, hunks) : undefined) }];
  });
}

function ofCopy({ name, args, folder }: Command, { site }: HeldCall): Overwrite[] {
  const options = new Options(args);
  if (!["cp", "mv"].includes(name) || !folder || !args.every(isResolved) || options.has("-n --no-clobber -t"))
    return [];
  const sources = options.operands.map((operand) => localPath(locate(operand, toPosix(folder), site.home)));
  const target = sources.pop() ?? "";
  const isFolder = statsThroughLinks(target)?.isDirectory();
  return sources.map((source) => ({ source, file: isFolder ? join(target, basename(source)) : target }));
}

function ofRedirects({ name, args, parts }: Command, { shell = "" }: HeldCall): Overwrite[] {
  return parts.flatMap(({ redirect, incidental, path, span }) => {
    if (!redirect || !incidental || !path || !span || !isResolved(path) || shell.slice(...span).includes(">>"))
      return [];
    // Only a quoted here-document is sure to reach the file as it is written.
    const line = shell.slice(shell.lastIndexOf("\n", span[0]) + 1);
    const document = /^[^\n<]*<<\s*(['"])(\w+)\1[^\n<]*\n((?:.*?\n)??)\2(?:\n|$)/s.exec(line)?.[3];
    return [{ file: localPath(path), rewrite: () => (name === "cat" && args.length === 0 ? document : undefined) }];
  });
}

export function overwritesIn(call: HeldCall): Overwrite[] {
  const { args, parts, commands } = call;
  const path = args.file_path ?? args.path;
  const byTool =
    commands.length === 0 && parts.length > 0 && typeof path === "string" && args.command !== "view"
      ? [
          {
            file: localPath(locate(path, call.site.cwd, call.site.home)),
            rewrite: (text: string) => rewriteByTool(args, text),
          },
        ]
      : [];
  const byShell = commands.flatMap((command) => [...ofCopy(command, call), ...ofRedirects(command, call)]);
  return [...byTool, ...byShell, ...ofPatches(call)].filter(({ file }) => statsThroughLinks(file)?.isFile());
}

/** A file's text, or why it must not be compared. */
function readText(file: string): { text: string } | { why: string } {
  if (isSecretFile(file) || isSecretFile(withoutLinks(file))) return { why: NO_DIFF.secret };
  const stats = statsThroughLinks(file);
  if (!stats?.isFile()) return { why: "What would replace it is not there yet." };
  if (stats.size > MAX_FILE_BYTES) return { why: NO_DIFF.large };
  const content = readFileSync(file);
  return content.includes(0) ? { why: NO_DIFF.binary } : { text: content.toString() };
}

function describe({ file, source, rewrite }: Overwrite, writer: DiffWriter, { look }: Viewing): FileInput {
  const path = shownPath(join(withoutLinks(dirname(file)), basename(file)), writer.audience);
  const named = { path, change: "modified" } as const;
  const [before, copied] = [readText(file), source ? readText(source) : undefined];
  if ("why" in before) return writer.without(named, before.why);
  if (copied && "why" in copied) return writer.without(named, copied.why);
  const after = copied ? copied.text : rewrite?.(before.text);
  if (after === undefined) return writer.without(named, "What it would hold afterwards cannot be known beforehand.");
  if (after === before.text) return writer.without(named, "It would stay as it is.");
  const patch = structuredPatch("", "", before.text, after, "", "", { context: 3, timeout: look.timeLeft() / 2 });
  if (!patch) return writer.without(named, "It would change too much for its lines to be compared in time.");
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const hunks = patch.hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  return writer.with(named, hunks.join(""));
}

export function describeOverwrites(overwrites: Overwrite[], viewing: Viewing): Found {
  const writer = new DiffWriter(viewing.audience);
  return {
    files: overwrites.slice(0, MAX_OVERWRITES).map((overwrite) => describe(overwrite, writer, viewing)),
    missing:
      overwrites.length > MAX_OVERWRITES
        ? [`Only the first ${MAX_OVERWRITES} of ${overwrites.length} files are shown.`]
        : [],
  };
}
