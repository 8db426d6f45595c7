// Reads unified diffs, and the format of `apply_patch`, which Codex and Copilot use. No library reads the second, and
// agents' diffs often miscount their lines, which a strict reader would refuse although the tool applies them.

/** A stretch of a diff. Each line begins with a space, "+" or "-". */
export type Hunk = { oldStart: number; newStart: number; lines: string[] };

/** What a patch does to one file. A new file has no `from`, and a deleted one has no `to`. */
export type FilePatch = { from?: string; to?: string; hunks: Hunk[] };

export type Patch = {
  files: FilePatch[];
  /** Whether the hunks say at which lines they start. */
  numbered: boolean;
  /** The first line, counted from 1, that could mean something else to the tool that applies the patch. */
  unreadableLine?: number;
};

const [BEGIN, END] = ["*** Begin Patch", "*** End Patch"];
const HEADING = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;
/** Models sometimes wrap the text as they would in a shell, and Codex accepts that. */
const WRAPPER = /^(<<(['"]?)EOF\2|EOF)?$/;

/** Whether text begins as a patch does. */
export const isPatch = (text: string): boolean =>
  /^\s*((<<['"]?EOF['"]?\s+)?\*\*\* Begin Patch|diff --git |--- )/.test(text.slice(0, 1_000));

function addLine({ hunks }: FilePatch, line: string): void {
  if (hunks.length === 0) hunks.push({ oldStart: 1, newStart: 1, lines: [] });
  hunks.at(-1)?.lines.push(line);
}

/** Returns whether the line can stand in this file's part of the patch. */
function readBodyLine(file: FilePatch | undefined, line: string): boolean {
  if (file?.to === undefined) return line.trim() === "" || (!file && line.startsWith("*** Environment ID: "));
  if (file.from === undefined) {
    if (line.startsWith("+")) addLine(file, line);
    return line.startsWith("+") || line.trim() === "";
  }
  if (line.startsWith("@@")) file.hunks.push({ oldStart: 1, newStart: 1, lines: [] });
  else if (/^[ +-]|^$/.test(line)) addLine(file, line || " ");
  else return line.trimEnd() === "*** End of File";
  return true;
}

function readEnvelope(lines: string[]): Patch {
  const patch: Patch = { files: [], numbered: false };
  let isOpen = false;

  function readLine(line: string): boolean {
    const file = patch.files.at(-1);
    // Codex trims white space as Unicode defines it, which has one character more than JavaScript's.
    const trimmed = line.replaceAll("\x85", " ").trim();
    const isUpdate = file?.from !== undefined && file.to !== undefined;
    if (!isOpen) {
      isOpen = trimmed === BEGIN && !file;
      return isOpen || WRAPPER.test(trimmed);
    }
    const [, verb, name] = HEADING.exec(trimmed) ?? [];
    if (!verb && trimmed !== END) return readBodyLine(file, line);
    // Among a file's changes, one tool takes an indented heading for a heading, and another for a line of the file.
    if (isUpdate && !line.startsWith("*")) return false;
    if (!verb) isOpen = false;
    else if (verb !== "Move to") {
      const [from, to] = [verb !== "Add File", verb !== "Delete File"].map((has) => (has ? name?.trim() : undefined));
      patch.files.push({ from, to, hunks: [] });
    } else if (isUpdate && file.from === file.to && file.hunks.length === 0) file.to = name?.trim();
    else return false;
    return true;
  }

  for (const [index, line] of lines.entries()) if (!readLine(line)) patch.unreadableLine ??= index + 1;
  return patch;
}

function nameIn(text: string): string | undefined {
  const name = text.split("\t", 1)[0]?.trim() ?? "";
  return name === "/dev/null" ? undefined : name.replace(/^"?[ab]\/|^"|"$/g, "");
}

/** A file that is renamed, copied, or empty when it is made or deleted has only Git's own headings. */
function readGitHeading(file: FilePatch, line: string): void {
  const [, verb, name = ""] = /^(rename from|rename to|copy to|new file mode|deleted file mode) (.+)/.exec(line) ?? [];
  if (verb === "rename from") file.from = name;
  if (verb === "rename to" || verb === "copy to") file.to = name;
  if (verb === "new file mode" || verb === "copy to") file.from = undefined;
  if (verb === "deleted file mode") file.to = undefined;
}

function readUnified(lines: string[]): Patch {
  const files: FilePatch[] = [];
  /** The file that a `diff --git` line began, until its first hunk. */
  let announced: FilePatch | undefined;
  for (let index = 0; index < lines.length; index++) {
    const [line = "", next = ""] = [lines[index], lines[index + 1]];
    const file = files.at(-1);
    if (line.startsWith("diff --git ")) {
      const name = nameIn(line.slice(Math.max(line.lastIndexOf(" b/"), line.lastIndexOf(' "b/'), 10) + 1));
      announced = { from: name, to: name, hunks: [] };
      files.push(announced);
    } else if (line.startsWith("--- ") && next.startsWith("+++ ")) {
      const [old, to] = [nameIn(line.slice(4)), nameIn(next.slice(4))];
      // Unless Git says that it is a move, the two names are those of a file and its copy, as "a.py.orig" and "a.py" are.
      const isMove = announced?.from === old && announced?.to === to;
      if (announced && [announced.from, announced.to].includes(to ?? old)) files.pop();
      files.push({ from: old && to && !isMove ? to : old, to, hunks: [] });
      announced = undefined;
      index++;
    } else if (line.startsWith("+++ ") && (!file?.hunks.length || next.startsWith("@@"))) {
      const name = nameIn(line.slice(4));
      files.push({ from: name, to: name, hunks: [] });
    } else if (file && line.startsWith("@@")) {
      const [, oldStart = 1, newStart = 1] = /^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})/.exec(line) ?? [];
      file.hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] });
      announced = undefined;
    } else if (announced) readGitHeading(announced, line);
    else if (file && /^[ +-]/.test(line)) addLine(file, line);
  }
  return { files: files.filter(({ from, to }) => from ?? to), numbered: true };
}

export function readPatch(text: string): Patch {
  const lines = text.trimEnd().split(/\r?\n/);
  const first = lines.find((line) => /^(\s*\*\*\* (Begin Patch|\w+ File: )|diff --git |--- |\+\+\+ )/.test(line));
  return first?.trimStart().startsWith("*") ? readEnvelope(lines) : readUnified(lines);
}

/** The text of a file that a patch makes. */
export const addedText = ({ hunks }: FilePatch): string =>
  hunks.flatMap(({ lines }) => lines.map((line) => `${line.slice(1)}\n`)).join("");
