import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { Markdown } from "@/components/text/markdown";
import { toBlocks } from "@/components/text/markdown-blocks";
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
