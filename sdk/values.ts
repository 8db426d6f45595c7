// JavaScript values on their way to a card, and a person's edits on their way back. JSON would show a Set as {} and
// NaN as null, and reading it would round a long number, so neither direction is left to JSON alone.
import { inspect, isDeepStrictEqual } from "node:util";
import { RefusedError } from "./errors.ts";
import { fitsNumber, roundedIn } from "./json.ts";

export type Fields = Record<string, unknown>;

/** An object whose content is its fields, unlike a list, a Set, a Date or an Error. */
export const hasFields = (value: unknown): value is Fields =>
  Object.prototype.toString.call(value) === "[object Object]";

export const mapFields = (fields: Fields, change: (value: unknown, key: string) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));

export const pathTo = (path: string, key: string | number): string => (path ? `${path}.${key}` : String(key));

const inFull = (value: unknown) =>
  inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true });

/** A copy as JSON would make it. Whatever JSON would lose or change is given to `other`, which returns its stand-in. */
function copy(root: unknown, other: (value: unknown, path: string) => unknown): unknown {
  const ancestors = new Set<unknown>();
  function visit(given: unknown, path: string): unknown {
    const { toJSON } = Object(given);
    const value = typeof toJSON === "function" && !(given instanceof Date) ? toJSON.call(given) : given;
    if (value === null || ["string", "boolean", "bigint"].includes(typeof value)) return value;
    if (Number.isFinite(value)) return value === 0 ? 0 : value;
    if (!Array.isArray(value) && !hasFields(value)) return other(value, path);
    if (ancestors.has(value)) throw new RefusedError("cannot_be_shown", `The value at ${path} contains itself.`);
    ancestors.add(value);
    const result = Array.isArray(value)
      ? Array.from(value, (item, index) => visit(item, pathTo(path, index)))
      : Object.fromEntries(
          Object.entries(value)
            .map(([key, item]) => [key, item === undefined ? item : visit(item, pathTo(path, key))])
            .filter(([, item]) => item !== undefined),
        );
    ancestors.delete(value);
    return result;
  }
  return visit(root, "");
}

const isDate = (value: unknown): value is Date => value instanceof Date && !Number.isNaN(value.getTime());

/** Two copies of a call's arguments: `args` for its card, and `value` to run. They differ only where there is a Date. */
export function copyArguments(given: unknown): { args: unknown; value: unknown } {
  const value = copy(given ?? null, (item, path) => {
    if (isDate(item)) return new Date(item);
    throw new RefusedError(
      "cannot_be_shown",
      `A card cannot show ${path ? `the argument ${path}` : "the arguments"}, ${inspect(item, { depth: 0, maxArrayLength: 3 })}, so the call was not proposed. Use objects, lists, text, booleans, null, finite numbers, BigInts and Dates.`,
    );
  });
  return { args: readable(value), value };
}

/** For results and facts, which are recorded whatever they hold: what JSON cannot show is written out as text. */
export function readable(value: unknown): unknown {
  return copy(value, (item) => {
    if (item === undefined || typeof item === "function") return undefined;
    return isDate(item) ? item.toISOString() : inspect(item, { maxArrayLength: 1_000, breakLength: Infinity });
  });
}

/** One sentence for each place where the tool gets something other than the card's arguments say. */
export function describeDifferences(args: unknown, value: unknown, path = ""): string {
  if (isDeepStrictEqual(args, value)) return "";
  const sameShape = Array.isArray(args)
    ? Array.isArray(value) && value.length === args.length
    : hasFields(args) && hasFields(value) && value.constructor === Object;
  if (!sameShape) {
    if (value === undefined) return `The tool does not get ${path || "the arguments"}.`;
    return `As proposed, the tool gets ${path || "its input"} as ${isDate(value) ? "the Date " : ""}${inFull(value)}.`;
  }
  const [before, after] = [args as Fields, value as Fields];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .map((key) => describeDifferences(before[key], after[key], pathTo(path, key)))
    .filter(Boolean)
    .join("\n");
}

/** Copies an edit, and gives `leaf` each value in it with the one that it replaces. */
function copyEdit(edit: unknown, original: unknown, leaf: (value: unknown, original: unknown) => unknown): unknown {
  if (!Array.isArray(edit) && !hasFields(edit)) return leaf(edit, original);
  const rounded = roundedIn(edit);
  if (rounded) throw wouldBeRounded(rounded);
  const before = Object(original);
  return Array.isArray(edit)
    ? edit.map((item, index) => copyEdit(item, before[index] ?? before[0], leaf))
    : mapFields(edit, (item, key) => copyEdit(item, before[key], leaf));
}

const wouldBeRounded = (digits: string) => new Error(`The tool would get ${digits} as ${Number(digits)}.`);

/** An edit for a tool that takes its input as `JSON.parse` gives it. It throws if that would round a number. */
export function withPlainNumbers(edit: unknown): unknown {
  return copyEdit(edit, undefined, (value) => {
    if (typeof value !== "bigint") return value;
    if (!fitsNumber(String(value))) throw wouldBeRounded(String(value));
    return Number(value);
  });
}

/** An edit arrives as JSON. This makes each BigInt, number and Date of the original one again. */
export function withTypesOf(original: unknown, edit: unknown): unknown {
  return copyEdit(edit, original, (value, before) => {
    if (typeof before === "bigint" && Number.isSafeInteger(value)) return BigInt(value as number);
    if (typeof before === "number" && typeof value === "bigint" && fitsNumber(String(value))) return Number(value);
    return before instanceof Date && typeof value === "string" ? readDate(value) : value;
  });
}

function readDate(text: string): Date {
  // `Date` would guess a missing time zone, and take 30 February for a day in March.
  const [, day] = /^(\d{4}-\d\d-\d\d)(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  const date = new Date(text);
  if (day && isDate(date) && new Date(day).toISOString().startsWith(day)) return date;
  throw new Error(`"${text}" is not a date such as 2030-01-31T09:00:00Z.`);
}
