import { parse } from "lossless-json";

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

/** `JSON.parse` that keeps every number as it was written. */
export function parseExact(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (typeof plain === "string" || !MAY_HOLD_INEXACT_NUMBER.test(text)) return plain;
  return parse(text, null, {
    parseNumber: (digits) => (String(Number(digits)) === digits ? Number(digits) : exactNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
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
