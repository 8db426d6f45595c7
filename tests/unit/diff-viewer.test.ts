import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { FileDiffs } from "@/components/diff/file-diffs";
import { changedParts, foldLines } from "@/components/diff/layout-diff";
import { isContent, parseDiff } from "@/components/diff/parse-diff";
import { colourDiff } from "@/components/diff/syntax";

const LINES = ["a", "b", "", "-- a", "++ b", "@@ -1 +1 @@", "diff --git a b", "\\ x", "/* c", "*/", "if (`😀"];
const documents = fc.array(fc.constantFrom(...LINES), { maxLength: 40 });
const textOf = (lines) => lines.map((line) => `${line}\n`).join("");
const patch = (before, after, context = 3) =>
  createTwoFilesPatch("a/x", "b/x", textOf(before), textOf(after), undefined, undefined, { context });

const file = (path, diff, more = {}) => ({
  path,
  diff,
  change: "modified",
  additions: 1,
  deletions: 1,
  source: "tree",
  ...more,
});
const draw = (files, more = {}) => renderToStaticMarkup(createElement(FileDiffs, { files, ...more }));
const count = (text, part) => text.split(part).length - 1;

describe("reading a diff", () => {
  test("gives both versions of the file with their numbers, also where lines look like headers", () => {
    fc.assert(
      fc.property(documents, documents, (before, after) => {
        fc.pre(textOf(before) !== textOf(after));
        const lines = parseDiff(patch(before, after, 100)).filter(isContent);
        const side = (other, number) =>
          lines.filter(({ kind }) => kind !== other).map((line) => [line[number], line.text]);
        expect(side("added", "oldNumber")).toEqual(before.map((text, at) => [at + 1, text]));
        expect(side("removed", "newNumber")).toEqual(after.map((text, at) => [at + 1, text]));
      }),
    );
  });

  test("keeps what is no diff, and lines beyond a hunk's count, without inventing numbers", () => {
    expect(parseDiff("old mode 100644\n@@ -1 +1 @@\n-a\n+b\n+hidden\n--- x\nloose")).toEqual([
      { kind: "note", text: "old mode 100644" },
      { kind: "hunk", text: "@@ -1 +1 @@" },
      { kind: "removed", text: "a", oldNumber: 1 },
      { kind: "added", text: "b", newNumber: 1 },
      { kind: "added", text: "hidden" },
      { kind: "removed", text: "-- x" },
      { kind: "note", text: "loose" },
    ]);
  });

  test("drops carriage returns only where every line has one", () => {
    const texts = (diff) =>
      parseDiff(`@@ -1 +1 @@\n${diff}`)
        .filter(isContent)
        .map(({ text }) => text);
    expect(texts("-a\r\n+b\r\n")).toEqual(["a", "b"]);
    expect(texts("-a\r\n+a\n")).toEqual(["a\r", "a"]);
  });
});

test("folding accounts for every line once, and folds only unchanged ones", () => {
  const marks = fc.array(fc.constantFrom(" a", "-a", "+a", " a\n".repeat(12).trimEnd()));
  fc.assert(
    fc.property(marks, (source) => {
      const lines = parseDiff(source.join("\n"));
      const rows = foldLines(lines, new Set());
      const folded = rows.filter(Array.isArray).flatMap(([from, to]) => lines.slice(from, to));
      expect(rows.flatMap((row) => (Array.isArray(row) ? lines.slice(...row) : lines[row]))).toEqual(lines);
      expect(folded.filter(({ kind }) => kind !== "context")).toEqual([]);
      expect(foldLines(lines, new Set(lines.keys()))).toEqual([...lines.keys()]);
    }),
  );
});

test("the changed words of a replaced line are marked, but not a line that was rewritten", () => {
  const lines = parseDiff('-test("rounds", run)\n-one thing\n+test.skip("rounds", run)\n+quite another');
  expect([...changedParts(lines)].map(([at, range]) => lines[at].text.slice(...range))).toEqual(["", ".skip"]);
});

test("a comment is coloured across lines, on each side by itself", () => {
  const lines = parseDiff("@@ -1,2 +1,2 @@\n-/* why\n+const a = 1;\n return");
  const colours = colourDiff("src/tax.js", lines).map((tokens) => tokens.map(({ colour }) => colour));
  expect(colours).toEqual([[], ["comment"], ["keyword", "name"], ["keyword"]]);
  expect(colourDiff("notes.constructor", lines)).toEqual([]);
});

describe("the viewer", () => {
  test("opens the named file first and alone, and shows why a diff is absent", () => {
    const files = [
      file("a.js", "+first"),
      file("logo.png", null, { diff_note: "It is binary." }),
      file("b.js", "+<b>second"),
    ];
    const html = draw(files, { openPath: "b.js" });
    expect(html).toMatch(/b\.js.*&lt;b&gt;second.*a\.js.*It is binary\./s);
    expect(html).not.toContain("first");
  });

  test("marks invisible characters in names and lines", () => {
    expect(draw([file("a\u202e.js", "+a\u200bb")])).toMatch(/U\+202E<\/mark>.*U\+200B<\/mark>/s);
  });

  test.each([
    ["lines", [file("a", "+\n".repeat(200_000))], "Show 300 of 199,700 more lines"],
    ["one line", [file("a", `+${"a ".repeat(500_000)}`)], "Show 999,400 more characters"],
    ["invisible characters", [file("a", `+${"\u200b".repeat(100)}\n`.repeat(600))], "⟨U+200B⟩"],
    [
      "files",
      Array.from({ length: 2_000 }, (_, at) => file(`${at}`, "+a\n".repeat(99))),
      "Show 100 of 1,975 more files",
    ],
  ])("draws a bounded part of huge %s, and offers the rest", (_, files, offer) => {
    const html = draw(files, { openPath: "a" });
    expect(html).toContain(offer);
    expect(count(html, "</")).toBeLessThan(3_000);
  });
});
