// Markdown libraries drop characters: the underscores of `__init__.py`, a diff's + and -, a list's own numbers,
// backslashes, a table's surplus cells. A supervisor must see those, so Markdown here only styles the text.

export type Block =
  | { type: "heading"; marker: string; text: string }
  /** A list item, whose `marker` holds its indent, its bullet or number, and the space after it. */
  | { type: "item"; marker: string; text: string }
  | { type: "lines"; text: string }
  | { type: "code"; opening: string; text: string; closing: string }
  /** The one block that loses characters: its bars and dashes are drawn as rules. */
  | { type: "table"; header: string[]; rows: string[][] };

const HEADING = /^#{1,6} (?=\S)/;
const ITEM = /^ {0,24}(?:[-*+]|\d{1,9}[.)]) (?=\S)/;
const FENCE = /^ {0,24}(`{3,})[^`]*$/;
const BLOCK_SYNTAX = /^(#{1,6} \S|```|\|.*\|[ \t]*$|[-*] \S|\d{1,9}\. \S)|\*\*[^*\s][^*\n]{0,200}\*\*|`[^`\n]{1,200}`/m;

/** Each line, span, cell and invisible character becomes an element, and more than this many would make the page slow. */
const MAX_LINES = 5_000;
const MAX_ELEMENTS = 20_000;
const MAX_CHARACTERS = 200_000;
const STARTS_ELEMENT = /[`|\p{C}]|\*\*|:\/\//u;

export function looksLikeMarkdown(text: string): boolean {
  if (text.length > MAX_CHARACTERS || !BLOCK_SYNTAX.test(text)) return false;
  return text.split("\n").length <= MAX_LINES && text.split(STARTS_ELEMENT).length <= MAX_ELEMENTS;
}

function cellsOf(line = ""): string[] | undefined {
  const row = line.trim();
  if (row.length < 3 || !row.startsWith("|") || !row.endsWith("|") || row.includes("\\|")) return undefined;
  return row
    .slice(1, -1)
    .split("|")
    .map((cell) => cell.trim());
}

/** A row with another number of cells than the header ends the table, and is shown as a line. */
function tableAt(lines: string[], start: number): Extract<Block, { type: "table" }> | undefined {
  const header = cellsOf(lines[start]);
  const rule = header && cellsOf(lines[start + 1]);
  if (!header || rule?.length !== header.length || !rule.every((cell) => /^:?-+:?$/.test(cell))) return undefined;
  const rows: string[][] = [];
  for (;;) {
    const cells = cellsOf(lines[start + 2 + rows.length]);
    if (cells?.length !== header.length) return { type: "table", header, rows };
    rows.push(cells);
  }
}

export function toBlocks(text: string): Block[] {
  const lines = text.split(/\r?\n/);
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const fence = FENCE.exec(line)?.[1];
    const table = tableAt(lines, at);
    const marker = (HEADING.exec(line) ?? ITEM.exec(line))?.[0];
    const previous = blocks.at(-1);
    if (fence) {
      const first = ++at;
      while (at < lines.length && lines[at]?.trim() !== fence) at++;
      blocks.push({ type: "code", opening: line, text: lines.slice(first, at).join("\n"), closing: lines[at] ?? "" });
    } else if (table) {
      blocks.push(table);
      at += table.rows.length + 1;
    } else if (marker)
      blocks.push({ type: marker.startsWith("#") ? "heading" : "item", marker, text: line.slice(marker.length) });
    else if (previous?.type === "lines") previous.text += `\n${line}`;
    else blocks.push({ type: "lines", text: line });
  }
  return blocks;
}

/** `text` is the whole span, with its backticks or stars. */
export type Span = { type: "plain" | "code" | "strong" | "address"; text: string };

// Stars count only around words, so that `**/*.ts` and `2**3**4` stay plain.
const SPAN =
  /(`[^`\n]{1,200}`|(?<![\w*/])\*\*[\p{L}\p{N}][^*\n]{0,200}\*\*(?![\w*/])|https?:\/\/[!#-&*-;=?-Z_a-z~]{0,2000}[\w/=#-])/u;

export function toSpans(text: string): Span[] {
  return text.split(SPAN).map((part, index) => ({
    type: index % 2 === 0 ? "plain" : part.startsWith("`") ? "code" : part.startsWith("*") ? "strong" : "address",
    text: part,
  }));
}
