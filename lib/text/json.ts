// A symbol, because no JSON can forge one, and a registered one, because Next loads this module several times.
const DIGITS = Symbol.for("holdpoint.digits");

/** A number that a double would round or respell, such as 9007199254740993 or 1.0. */
export type ExactNumber = { readonly [DIGITS]: string };
export type JsonObject = { [key: string]: unknown };

/** Makes `JSON.stringify` give up, since it could only round it. */
function refuseToRound(): never {
  throw DIGITS;
}

const exactNumber = (digits: string): ExactNumber =>
  Object.defineProperty({ [DIGITS]: digits }, "toJSON", { value: refuseToRound });

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && DIGITS in value;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

export function toPlainNumber(value: unknown): unknown {
  return isExactNumber(value) ? Number(value[DIGITS]) : value;
}

const MAY_HOLD_INEXACT_NUMBER = /(?:^|[:,[])\s*(?:-?\d{1,15}[.eE][\deE+-]*\s*(?:[,}\]]|$)|-?\d{16}|-0)/;

/** The index of the quote that closes the string which opens at `start`, or the text's length if none does. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Rewrites each number that a double would change as `[1e999,"its digits"]`. No input can forge that pair, because a
 * 1e999 of its own is rewritten too. Returns nothing if there is no such number.
 */
function markInexactNumbers(json: string): string | undefined {
  const quoteOrNumber = /"|-?\d[\d.eE+-]*/g;
  const pieces: string[] = [];
  let copied = 0;
  for (let found = quoteOrNumber.exec(json); found; found = quoteOrNumber.exec(json)) {
    const [token] = found;
    if (token === '"') quoteOrNumber.lastIndex = endOfString(json, found.index) + 1;
    else if (String(Number(token)) !== token) {
      pieces.push(json.slice(copied, found.index), `[1e999,"${token}"]`);
      copied = quoteOrNumber.lastIndex;
    }
  }
  return pieces.length > 0 ? [...pieces, json.slice(copied)].join("") : undefined;
}

function restoreMarkedNumbers(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value))
    return value[0] === Number.POSITIVE_INFINITY ? exactNumber(value[1]) : value.map(restoreMarkedNumbers);
  const object = value as JsonObject;
  for (const key of Object.keys(object)) object[key] = restoreMarkedNumbers(object[key]);
  return object;
}

/**
 * `JSON.parse` that keeps every number as it was written. Parsers that are written in JavaScript build a string one
 * character at a time, which takes over thirty times its size in memory, so the built-in one does all the parsing.
 */
export function parseExact(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  const marked = MAY_HOLD_INEXACT_NUMBER.test(text) && markInexactNumbers(text);
  return marked ? restoreMarkedNumbers(JSON.parse(marked)) : plain;
}

/** `JSON.stringify` for what `parseExact` returns. */
export function stringifyExact(value: unknown, options: { pretty?: boolean; sortKeys?: boolean } = {}): string {
  try {
    if (!options.sortKeys) return JSON.stringify(value, null, options.pretty ? 2 : undefined) ?? "null";
  } catch (error) {
    if (error !== DIGITS) throw error;
  }
  const write = (item: unknown, indent: string): string => {
    if (typeof item !== "object" || item === null || item instanceof Date) return JSON.stringify(item) ?? "null";
    if (isExactNumber(item)) return item[DIGITS];
    const inner = options.pretty ? `${indent}  ` : "";
    let parts = "";
    if (Array.isArray(item)) {
      for (const each of item) parts += `${parts && ","}${inner}${write(each, inner)}`;
      return `[${parts}${parts && indent}]`;
    }
    for (const key of options.sortKeys ? Object.keys(item).sort() : Object.keys(item)) {
      const each = (item as JsonObject)[key];
      if (each !== undefined)
        parts += `${parts && ","}${inner}${JSON.stringify(key)}${options.pretty ? ": " : ":"}${write(each, inner)}`;
    }
    return `{${parts}${parts && indent}}`;
  };
  return write(value, options.pretty ? "\n" : "");
}

export function sameJson(a: unknown, b: unknown): boolean {
  return stringifyExact(a, { sortKeys: true }) === stringifyExact(b, { sortKeys: true });
}

/**
 * How deep JSON nests, and how many values its lists and objects hold, where an empty one counts as holding one.
 * It reads the text, so that a limit can be applied before any memory is spent or any recursive code runs.
 */
export function measureJson(text: string): { depth: number; values: number } {
  let [open, depth, values] = [0, 0, 0];
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === '"') index = endOfString(text, index);
    else if (char === ",") values++;
    else if (char === "]" || char === "}") open--;
    else if (char === "[" || char === "{") {
      depth = Math.max(depth, ++open);
      values++;
    }
  }
  return { depth, values };
}
