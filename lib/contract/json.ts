import { parse } from "lossless-json";

// A symbol, because no JSON can forge one, and a registered one, because Next loads this module several times.
const DIGITS = Symbol.for("holdpoint.digits");

/** A number that a double would round or respell, such as 9007199254740993 or 1.0. */
export type ExactNumber = { readonly [DIGITS]: string };
export type JsonObject = { [key: string]: unknown };

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && DIGITS in value;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

export function toPlainNumber(value: unknown): unknown {
  return isExactNumber(value) ? Number(value[DIGITS]) : value;
}

const MAY_HOLD_INEXACT_NUMBER = /(?:^|[:,[])\s*(?:-?\d{1,15}[.eE]|-?\d{16}|-0)/;

/** `JSON.parse` that keeps every number as it was written. */
export function parseExact(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (typeof plain === "string" || !MAY_HOLD_INEXACT_NUMBER.test(text)) return plain;
  return parse(text, null, {
    parseNumber: (digits) => (String(Number(digits)) === digits ? Number(digits) : { [DIGITS]: digits }),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** `JSON.stringify` for what `parseExact` returns. */
export function stringifyExact(value: unknown, options: { pretty?: boolean; sortKeys?: boolean } = {}): string {
  const write = (item: unknown, indent: string): string => {
    if (typeof item !== "object" || item === null || item instanceof Date) return JSON.stringify(item) ?? "null";
    if (isExactNumber(item)) return item[DIGITS];
    const inner = options.pretty ? `${indent}  ` : "";
    const wrap = (open: string, parts: string[], close: string) =>
      parts.length === 0 ? open + close : `${open}${inner}${parts.join(`,${inner}`)}${indent}${close}`;
    if (Array.isArray(item))
      return wrap(
        "[",
        item.map((each) => write(each, inner)),
        "]",
      );
    const entries = Object.entries(item).filter(([, each]) => each !== undefined);
    if (options.sortKeys) entries.sort(([a], [b]) => (a < b ? -1 : 1));
    const colon = options.pretty ? ": " : ":";
    return wrap(
      "{",
      entries.map(([key, each]) => JSON.stringify(key) + colon + write(each, inner)),
      "}",
    );
  };
  return write(value, options.pretty ? "\n" : "");
}

export function sameJson(a: unknown, b: unknown): boolean {
  return stringifyExact(a, { sortKeys: true }) === stringifyExact(b, { sortKeys: true });
}

/** Checked on the text, before any recursive code meets it. */
export function nestsDeeperThan(text: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString) {
      if (char === "\\") index++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > limit) return true;
  }
  return false;
}
