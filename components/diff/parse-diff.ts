/** A `hunk` starts a changed part of the file. A `note` is any line that is not the file's own. */
export type DiffLine = {
  kind: "added" | "removed" | "context" | "hunk" | "note";
  text: string;
  oldNumber?: number;
  newNumber?: number;
};

const HUNK = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@/;
const FILE_HEADER = /^(diff --git |index [\da-f]+\.\.|Index: |={20,}$|(new|deleted) file mode 100644$)/;
const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "context", "": "context" };

export const isContent = ({ kind }: DiffLine) => kind !== "hunk" && kind !== "note";

/**
 * Reads a unified diff, leaving out only the headers that name its file. Any client may send a diff, and a long one
 * arrives cut, so this accepts what a library's parser would refuse: a line that it cannot place is shown as it is.
 */
export function parseDiff(diff: string): DiffLine[] {
  const source = diff.replace(/\n$/, "").split("\n");
  const lines: DiffLine[] = [];
  const before = { next: 0, left: 0 };
  const after = { next: 0, left: 0 };
  const take = (side: typeof before) => (side.left-- > 0 ? side.next++ : undefined);
  const namesFile = (at: number) =>
    source[at]?.startsWith("--- ") && source[at + 1]?.startsWith("+++ ") && source[at + 2]?.startsWith("@@");

  for (const [at, line] of source.entries()) {
    if (line.startsWith("@@")) {
      const range = HUNK.exec(line);
      Object.assign(before, { next: Number(range?.[1]), left: range ? Number(range[2] ?? 1) : 0 });
      Object.assign(after, { next: Number(range?.[3]), left: range ? Number(range[4] ?? 1) : 0 });
      lines.push({ kind: "hunk", text: line });
      continue;
    }
    const inHunk = before.left > 0 || after.left > 0;
    if (!inHunk && (FILE_HEADER.test(line) || namesFile(at) || namesFile(at - 1))) continue;
    const kind = KINDS[line.charAt(0)];
    if (!kind) lines.push({ kind: "note", text: line });
    else
      lines.push({
        kind,
        text: line.slice(1),
        oldNumber: kind === "added" ? undefined : take(before),
        newNumber: kind === "removed" ? undefined : take(after),
      });
  }
  return withoutSharedReturns(lines);
}

/** Where every line ends in CRLF, a mark on each would only hide the change. A change of line ends stays visible. */
function withoutSharedReturns(lines: DiffLine[]): DiffLine[] {
  const endsFile = (at: number) => lines[at + 1]?.text.startsWith("\\ No newline");
  const shared = lines.every((line, at) => !isContent(line) || line.text.endsWith("\r") || endsFile(at));
  return shared ? lines.map((line) => ({ ...line, text: line.text.replace(/\r$/, "") })) : lines;
}
