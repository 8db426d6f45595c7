import { head, oneLine } from "./plain";

const EXCERPT = { before: 40, length: 200 };

/** What is between spaces, or between double quotes. The punctuation that ends a sentence is not part of a term. */
export function termsOf(query: string): string[] {
  return [...oneLine(query, 400).matchAll(/"([^"]+)"|\S+/g)]
    .map(([term, phrase]) => phrase?.trim() ?? term.replace(/^"|["*.,;:!?…]+$/g, ""))
    .filter((term) => /[\p{L}\p{N}]/u.test(term));
}

/** A phrase, a path or an option holds more than the index's words can say, so it must also be there as it was typed. */
export const isLiteral = (term: string): boolean => /[^\p{L}\p{N}\p{M}]|[\u3040-\u30ff\u3400-\u9fff]/u.test(term);

/**
 * A regular expression, for Postgres and JavaScript alike, for where the longest term starts a word. In JSON text a word
 * may also follow an escape or a colour code, and must not be a field's name.
 */
export function patternOf(terms: readonly string[]): string {
  const longest = terms.reduce((most, term) => (term.length > most.length ? term : most), "");
  const words = longest.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return `(?:^|[^a-z0-9]|\\\\[nrt]|[0-9]m)${words.join("[^a-z0-9]+")}(?![a-z_]*":)`;
}

const ESCAPE_OR_STRUCTURE = /(\\u[0-9a-f]{4}|\\["\\bfnrt])|(?:[{}[\], ]*"(?:\w+":(?:true|false|null)?)?[{}[\],]*)+/g;

/** The values in a piece of JSON text, which may be cut anywhere. */
export const valuesIn = (json: string): string =>
  json
    .replace(/"timestamp":"[^"\\]*"?/g, "")
    .replace(ESCAPE_OR_STRUCTURE, (_, escaped) => (escaped ? JSON.parse(`"${escaped}"`) : " · "))
    .replace(/^[ ·]+|[ ·]+$/g, "");

/** One line of `text` that shows the pattern's first match. Undefined if there is none. */
export function excerptOf(text: string, pattern: string): string | undefined {
  const line = oneLine(text, 2_000);
  const match = line.search(new RegExp(pattern, "i"));
  if (match === -1) return undefined;
  if (match <= EXCERPT.before) return oneLine(line, EXCERPT.length);
  const earliest = head(line, match - EXCERPT.before).length;
  const space = line.indexOf(" ", earliest);
  const start = space !== -1 && space <= match ? space + 1 : earliest;
  return `…${oneLine(line.slice(start).replace(/^· /, ""), EXCERPT.length)}`;
}
