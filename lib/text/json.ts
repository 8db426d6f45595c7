import { atOnce, type Steps } from "./steps";

// A symbol, because no JSON can forge one, and a registered one, because Next loads this module several times.
const DIGITS = Symbol.for("holdpoint.digits");

/** A number that a double would round or respell, such as 9007199254740993 or 1.0. */
export type ExactNumber = { readonly [DIGITS]: string };
export type JsonObject = { [key: string]: unknown };

/** JSON text that is written out as it is. */
class Verbatim {
  declare readonly [DIGITS]: string;

  constructor(text: string) {
    this[DIGITS] = text;
  }

  /** Makes `JSON.stringify` give up, since it could only round it. */
  toJSON(): never {
    throw DIGITS;
  }
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && DIGITS in value;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** The fields of an object. Any other value has none. */
export const fieldsOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});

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

const changesAsDouble = (digits: string) => String(Number(digits)) !== digits;

function holdsInexactNumber(json: string): boolean {
  if (!MAY_HOLD_INEXACT_NUMBER.test(json)) return false;
  const quoteOrNumber = /"|-?\d[\d.eE+-]*/g;
  for (let found = quoteOrNumber.exec(json); found; found = quoteOrNumber.exec(json)) {
    if (found[0] === '"') quoteOrNumber.lastIndex = endOfString(json, found.index) + 1;
    else if (changesAsDouble(found[0])) return true;
  }
  return false;
}

/** A step is about a millisecond of work. */
const STEP_LENGTH = 16 * 1024;

const WORDS: Record<string, boolean | null> = { t: true, f: false, n: null };
const NUMBER = /[\d.eE+-]+/y;

/** Builds the value of a text that is known to be valid JSON. */
function* buildingExactly(json: string): Steps<unknown> {
  const root: unknown[] = [];
  const outer: (unknown[] | JsonObject)[] = [];
  let open: unknown[] | JsonObject = root;
  let key: string | undefined;

  function add(value: unknown): void {
    if (Array.isArray(open)) open.push(value);
    else if (key === undefined) key = value as string;
    else {
      // Assigning to this one name would set the object's prototype.
      if (key === "__proto__")
        Object.defineProperty(open, key, { value, writable: true, enumerable: true, configurable: true });
      else open[key] = value;
      key = undefined;
    }
  }

  for (let index = 0, stepBegan = 0; index < json.length; index++) {
    if (index - stepBegan > STEP_LENGTH) {
      stepBegan = index;
      yield;
    }
    const char = json[index] as string;
    if (char === '"') {
      const end = endOfString(json, index);
      // Not a slice of the text, which would keep all of it in memory.
      add(JSON.parse(json.slice(index, end + 1)));
      index = end;
    } else if (char === "[" || char === "{") {
      const inner = char === "[" ? [] : {};
      add(inner);
      outer.push(open);
      open = inner;
    } else if (char === "]" || char === "}") open = outer.pop() ?? root;
    else if (char === "t" || char === "f" || char === "n") {
      add(WORDS[char]);
      index += char === "f" ? 4 : 3;
    } else if (char === "-" || (char >= "0" && char <= "9")) {
      NUMBER.lastIndex = index;
      NUMBER.test(json);
      const digits = json.slice(index, NUMBER.lastIndex);
      // V8 copies a short slice, but a longer one would keep the whole text too.
      add(
        changesAsDouble(digits)
          ? new Verbatim(digits.length < 13 ? digits : JSON.parse(`"${digits}"`))
          : Number(digits),
      );
      index = NUMBER.lastIndex - 1;
    }
  }
  return root[0];
}

/** `parseExact`, in steps. */
export function* parsing(text: string): Steps<unknown> {
  const plain: unknown = JSON.parse(text);
  yield;
  return holdsInexactNumber(text) ? yield* buildingExactly(text) : plain;
}

/**
 * `JSON.parse` that keeps every number as it was written. Parsers that are written in JavaScript build a string one
 * character at a time, which takes over thirty times its size in memory, so the built-in one checks the text and reads
 * its strings.
 */
export function parseExact(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  return holdsInexactNumber(text) ? atOnce(buildingExactly(text)) : plain;
}

type Layout = { pretty?: boolean; sortKeys?: boolean };

/** A list or an object that is being written. */
type Level = { items: unknown[] | JsonObject; keys: string[] | undefined; next: number; isEmpty: boolean };

/** Listing or sorting more keys than this is a step of its own. */
const MANY_KEYS = 1_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes them
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

/** For a short string, the test costs much less than a call of `JSON.stringify` does. */
const quoted = (text: string) => (text.length > 64 || NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

/** Undefined for a list or an object. */
function textOfLeaf(item: unknown): string | undefined {
  if (typeof item === "string") return quoted(item);
  if (typeof item !== "object" || item === null || item instanceof Date) return JSON.stringify(item) ?? "null";
  return isExactNumber(item) ? item[DIGITS] : undefined;
}

/** Hands the text of `value` to `emit` in pieces, none of which ends inside a string. */
export function* writing(value: unknown, { pretty, sortKeys }: Layout, emit: (piece: string) => void): Steps<void> {
  const levels: Level[] = [];
  const newLine = () => (pretty ? `\n${"  ".repeat(levels.length)}` : "");
  let [text, item, hasItem] = ["", value, true];
  for (;;) {
    if (hasItem) {
      const leaf = textOfLeaf(item);
      if (leaf === undefined) {
        const keys = Array.isArray(item) ? undefined : Object.keys(item as JsonObject);
        if (keys && keys.length > MANY_KEYS) yield;
        if (sortKeys) keys?.sort();
        levels.push({ items: item as Level["items"], keys, next: 0, isEmpty: true });
        text += keys ? "{" : "[";
      } else text += leaf;
    }
    const level = levels[levels.length - 1];
    if (!level) return emit(text);
    if (text.length > STEP_LENGTH) {
      yield;
      emit(text);
      text = "";
    }
    const { items, keys } = level;
    hasItem = level.next < (keys ?? (items as unknown[])).length;
    if (!hasItem) {
      levels.pop();
      text += `${level.isEmpty ? "" : newLine()}${keys ? "}" : "]"}`;
      continue;
    }
    const key = keys?.[level.next];
    item = (items as JsonObject)[key ?? level.next];
    level.next++;
    hasItem = key === undefined || item !== undefined;
    if (!hasItem) continue;
    text += `${level.isEmpty ? "" : ","}${newLine()}${key === undefined ? "" : quoted(key) + (pretty ? ": " : ":")}`;
    level.isEmpty = false;
  }
}

/** The built-in writer is several times faster, but knows neither sorted keys nor exact numbers. */
function writeNatively(value: unknown, { pretty, sortKeys }: Layout): string | undefined {
  if (isExactNumber(value)) return value[DIGITS];
  try {
    return sortKeys ? undefined : (JSON.stringify(value, null, pretty ? 2 : undefined) ?? "null");
  } catch (error) {
    if (error !== DIGITS) throw error;
    return undefined;
  }
}

function* writingWhole(value: unknown, layout: Layout): Steps<string> {
  let text = "";
  yield* writing(value, layout, (piece) => {
    // Reading a character has V8 join the piece's thousands of parts now, so that they can be freed.
    piece.charCodeAt(0);
    text += piece;
  });
  return text;
}

/** `JSON.stringify` for what `parseExact` returns. */
export function stringifyExact(value: unknown, layout: Layout = {}): string {
  return writeNatively(value, layout) ?? atOnce(writingWhole(value, layout));
}

/**
 * Returns what stands for `value` in a JSON column or a reply, so that the cost of writing it out is paid in steps, and
 * before a transaction begins.
 */
export function* writingAhead(value: unknown): Steps<unknown> {
  return value === undefined || value === null
    ? value
    : new Verbatim(writeNatively(value, {}) ?? (yield* writingWhole(value, {})));
}

/**
 * A part of `value` whose text has the same first, or last, `length` characters as that of the whole, and is longer than
 * that if the whole is. It spares writing out megabytes in order to show a line.
 */
export function edgeOf(value: unknown, length: number, side: "start" | "end" = "start"): unknown {
  let left = length + 1;
  function take<Item, Kept>(items: Item[], keep: (item: Item) => Kept): Kept[] {
    const kept: Kept[] = [];
    for (let count = 0; count < items.length && left > 0; count++)
      kept.push(keep(items[side === "start" ? count : items.length - 1 - count] as Item));
    return side === "start" ? kept : kept.reverse();
  }
  function cut(item: unknown): unknown {
    if (item !== undefined) left--;
    if (typeof item === "string") {
      left -= item.length;
      return side === "start" ? item.slice(0, length + 1) : item.slice(-length - 1);
    }
    if (Array.isArray(item)) return take(item, cut);
    if (!isJsonObject(item) || typeof item.toJSON === "function") return item;
    return Object.fromEntries(take(Object.keys(item), (key) => [key, cut(item[key])]));
  }
  return cut(value);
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
