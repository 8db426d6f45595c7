/** One hunk of a file. Each line starts with "+", "-" or a space, as in a diff. */
export type FileChange = { path: string; firstLine: number; lines: string[] };

const without = (mark: string, { lines }: FileChange) => lines.filter((line) => !line.startsWith(mark));
const textOf = (lines: string[]) => lines.map((line) => line.slice(1)).join("\n");

export function toSentFile(change: FileChange) {
  const { path, firstLine, lines } = change;
  const [before, after] = [without("+", change).length, without("-", change).length];
  const diff = [`@@ -${firstLine},${before} +${firstLine},${after} @@`, ...lines, ""].join("\n");
  return { path, change: "modified", additions: lines.length - before, deletions: lines.length - after, diff };
}

/** The arguments with which a coding agent would make the change. */
export const toEdit = (change: FileChange, workspace: string) => ({
  file_path: `${workspace}/${change.path}`,
  old_string: textOf(without("+", change)),
  new_string: textOf(without("-", change)),
});

export const SKIP_TEST: FileChange = {
  path: "src/tax.test.js",
  firstLine: 11,
  lines: [
    '-test("rounds half up", () => {',
    '+test.skip("rounds half up", () => {',
    "   expect(taxOn(1050, 0.19)).toBe(200);",
    " });",
  ],
};

export const RESTORE_TEST: FileChange = {
  ...SKIP_TEST,
  lines: ['-test.skip("rounds half up", () => {', '+test("rounds half up", () => {', ...SKIP_TEST.lines.slice(2)],
};

export const FIX_ROUNDING: FileChange = {
  path: "src/tax.js",
  firstLine: 3,
  lines: [
    " export function taxOn(cents, rate) {",
    "-  return Math.floor(cents * rate);",
    "+  return Math.round(cents * rate);",
    " }",
  ],
};

export const NOTE_FIX: FileChange = {
  path: "CHANGELOG.md",
  firstLine: 3,
  lines: [" ## Unreleased", " ", "+- Tax is rounded half up. It used to be rounded down."],
};
