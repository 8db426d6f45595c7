import { edgeOf, stringifyExact } from "./json";

export const TERMINAL_ESCAPE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are what this matches
  /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][028];[^\u0007\u001b]{0,2048}(?:\u0007|\u001b\\)|[()][0-9A-B]|[=>78cDEM])/g;

/** The first `limit` code units, never half a surrogate pair. */
export function head(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const last = text.charCodeAt(limit - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? limit - 1 : limit);
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : stringifyExact(value, { pretty: true });
}

/** One bounded line that a `text` column, a list row and a terminal all take. Never shown for approval. */
export function oneLine(value: unknown, limit = 200): string {
  const text = value === null || value === undefined ? "" : asText(edgeOf(value, limit * 4));
  const start = head(text, limit * 4);
  const line = start
    .replace(TERMINAL_ESCAPE, "")
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(/[\p{Cc}\s\u200b\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .trim();
  return line.length > limit || start.length < text.length ? `${head(line, limit - 1).trimEnd()}…` : line;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}
