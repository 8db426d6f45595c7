import { MAX_JSON_DEPTH } from "@/lib/contract/limits";
import { type JsonObject, measureJson, parseExact } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** A file's text, however an editor saved it: with or without a byte-order mark, as UTF-8 or UTF-16, with any line ends. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`It is not valid ${encoding.toUpperCase()} text. Save it as UTF-8.`);
  }
}

export function parseJsonText(text: string): unknown {
  if (measureJson(text).depth > MAX_JSON_DEPTH) throw new Error(`It nests deeper than ${MAX_JSON_DEPTH}.`);
  try {
    return parseExact(text);
  } catch (error) {
    throw new Error(describeSyntaxError(text, (error as Error).message));
  }
}

/** The parser counts characters, or else quotes the lines around the fault. A person wants a line number, and one line. */
function describeSyntaxError(text: string, message: string): string {
  const [, fault, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  if (!position) return `${oneLine(message)}.`;
  const lines = text.slice(0, Number(position)).split("\n");
  const column = `column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return `${fault} at ${text.includes("\n") ? `line ${lines.length}, ${column}` : column}.`;
}

/** Go reads JSON keys in any letter case, so files with such keys work in the tools that own these formats. */
export function lowerKeys(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key.toLowerCase(), value]));
}

const splitAtReturns = (text: string) => text.replace(/\r$/, "").split("\r");

/** The lines of a file too large to read at once. Not by `readline`, which from Node 24 also ends a line at U+2028. */
export async function* decodeLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let unfinished = "";
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield* splitAtReturns(line);
  }
  if (unfinished) yield* splitAtReturns(unfinished);
}
