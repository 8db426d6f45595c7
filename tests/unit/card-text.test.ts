import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { TextDiff } from "@/components/text/diff";
import { Markdown } from "@/components/text/markdown";
import { looksLikeMarkdown, toBlocks } from "@/components/text/markdown-blocks";
import { Marked } from "@/components/text/marked";
import { TerminalText } from "@/components/text/terminal";
import { withLineEndsOf, withPlainLineEnds } from "@/lib/client/line-ends";

const joined = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 40 }).map((each) => each.join(""));
const draw = (text) => renderToStaticMarkup(createElement(Markdown, { text }));
const drawnText = (text) =>
  draw(text)
    .replace(/<[^>]*>/g, "")
    .replaceAll("&gt;", ">")
    .replaceAll("&lt;", "<")
    .replaceAll("&amp;", "&");

describe("Markdown", () => {
  test("draws every character outside a table, in order", () => {
    const pieces = [
      "\n",
      "\n",
      " ",
      "- ",
      "+ ",
      "5. ",
      "# ",
      "> ",
      "**",
      "*",
      "__",
      "~~",
      "`",
      "```",
      "---",
      "\\",
      "&amp;",
      "<b>",
      "[a](b)",
      "[a]: b",
      "a",
      "https://a.test/b",
    ];
    fc.assert(
      fc.property(joined(...pieces), (text) => drawnText(text).replaceAll("\n", "") === text.replaceAll("\n", "")),
    );
  });

  test("shows a row that does not fit its table as a line", () => {
    expect(toBlocks("| a | b |\n|---|--:|\n| 1 | 2 |\n| 1 | 2 | 3 |")).toEqual([
      { type: "table", header: ["a", "b"], rows: [["1", "2"]] },
      { type: "lines", text: "| 1 | 2 | 3 |" },
    ]);
  });

  test("draws text that stalls or overflows a CommonMark parser", () => {
    for (const text of ["*a **a ".repeat(3_000) + "a** a* ".repeat(3_000), "1. ".repeat(2_000)])
      expect(drawnText(text)).toBe(text);
  });
});

describe("an edit in a text field", () => {
  const documents = joined("a", "b", "\n", "\r\n", "\r\n", "\r");

  test("changes nothing when nothing was typed", () => {
    fc.assert(fc.property(documents, (text) => withLineEndsOf(text, withPlainLineEnds(text)) === text));
  });

  test("reads back as it was typed", () => {
    fc.assert(
      fc.property(
        documents,
        joined("a", "c", "\n"),
        (text, typed) => withPlainLineEnds(withLineEndsOf(text, typed)) === typed,
      ),
    );
  });

  test.each([
    ["a\r\nb\r\n", "a\nnew\nb!\n", "a\r\nnew\r\nb!\r\n"],
    ["a\r\nb\nc\r\nd", "a\nb!\nc\nd", "a\r\nb!\nc\r\nd"],
    ["a\r\nb\nc\r\nd", "b\nc\nd\ne", "b\nc\r\nd\r\ne"],
  ])("keeps the line ends of %j", (text, typed, result) => {
    expect(withLineEndsOf(text, typed)).toBe(result);
  });
});

describe("text that would make too many elements", () => {
  const html = (component, props) => renderToStaticMarkup(createElement(component, props));
  const count = (text, part) => text.split(part).length - 1;

  test.each([
    ["spans", "`a` ".repeat(20_000)],
    ["cells", `${"|a".repeat(30_000)}|`],
    ["megabytes", "# Title\n\nSome **words**.\n".repeat(120_000)],
  ])("is not styled as Markdown: %s", (_, text) => expect(looksLikeMarkdown(text)).toBe(false));

  test.each([["*a **a ".repeat(3_000) + "a** a* ".repeat(3_000)], ["1. ".repeat(2_000)]])(
    "nesting marks stay flat, and keep their characters",
    (text) => expect(drawnText(text)).toBe(text),
  );

  test("still names every invisible character", () => {
    const drawn = html(Marked, { text: "a\u200b".repeat(1_000) });
    expect([count(drawn, "<"), count(drawn, "a⟨U+200B⟩")]).toEqual([0, 1_000]);
  });

  test("loses its colours, and none of its words", () => {
    const drawn = html(TerminalText, { text: "\u001b[31mX\u001b[32mY".repeat(3_000) });
    expect([count(drawn, "<span"), count(drawn, "XY")]).toEqual([1, 3_000]);
  });

  test("is compared in stretches, with every line shown", () => {
    const drawn = html(TextDiff, { before: "OLD\n".repeat(9_000), after: "NEW\n".repeat(9_000) });
    expect([count(drawn, "<div"), count(drawn, "OLD"), count(drawn, "NEW")]).toEqual([3, 9_000, 9_000]);
  });
});
