import { head, oneLine } from "./plain";

/** Enough for any title, so that a prompt of megabytes costs no more than a short one. */
const READ_CHARACTERS = 2_000;

/** A stored title has its lines joined, and a heading still shows where one began. */
const LINE_BREAK = /\n|(?<=:) (?=#{1,6} )| (?=#{2,6} )/;
const RULE_OR_FENCE = /^(?:```.*|[-=*_|: ]+)$/;
const BLOCK_MARKS = /^(?:(?:#{1,6}|>|[-*+]|\d{1,3}[.)]|\[[ x]\]) +)+/;
// Stars count only around words, so that `**/*.ts` keeps them. Underscores are left, for `__init__.py`.
const INLINE_MARKS =
  /`([^`]{1,300})`|(?<![\w*/])(\*{1,2})([\p{L}\p{N}`][^*]{0,300})(?<! )\2(?![\w*/])|!?\[([^\]]{1,300})\]\([^)\s]{1,500}\)/gu;

/** A prompt is often one long paragraph, of which the first sentence makes the better title. */
const LONG_TITLE = 120;
const FIRST_SENTENCE = /^.{30,}?[.?!](?= \p{Lu})/u;

const withoutInlineMarks = (line: string): string =>
  line.replace(INLINE_MARKS, (_, code, _stars, stressed, label) => code ?? withoutInlineMarks(stressed ?? label));

function plainLines(text: string): string[] {
  return head(text.trimStart(), READ_CHARACTERS)
    .split(LINE_BREAK)
    .map((line) => line.trim())
    .filter((line) => line && !RULE_OR_FENCE.test(line))
    .map((line) => withoutInlineMarks(line.replace(BLOCK_MARKS, "")));
}

/** The first line without Markdown marks. One that ends in a colon, or is only an address, takes the next too. */
export function titleOf(text: string): string {
  const [first = "", second] = plainLines(text);
  const line = /:$|^https?:\S+$/.test(first) && second ? `${first} ${second}` : first;
  return oneLine((line.length > LONG_TITLE && FIRST_SENTENCE.exec(line)?.[0]) || line) || oneLine(text);
}

/** The start of a text as one line without Markdown marks. */
export function firstWords(text: string, limit = 240): string {
  const joined = plainLines(text)
    .map((line, index, { length }) => (index === length - 1 || /[.:!?,;]$/.test(line) ? line : `${line} ·`))
    .join(" ");
  return oneLine(joined, limit) || oneLine(text, limit);
}
