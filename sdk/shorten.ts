import { stringify } from "./json.ts";
import { readable } from "./values.ts";

/** Leaves room for the rest of a body under the server's 8 MiB. */
const MAX_OUTPUT_BYTES = 7 * 1024 * 1024;
/** Leaves room under the server's 250,000 values in a body. */
const MAX_OUTPUT_VALUES = 150_000;
/** JSON may need six bytes for one character. */
const KEPT_AT_EACH_END = 256 * 1024;

/** Cuts an output that would not fit a request to its head and tail, so that the rest of the record can still be sent. */
export function shortenOutput(result: unknown, maxBytes = MAX_OUTPUT_BYTES): { output: unknown; cut: boolean } {
  const { output, json } = asJson(result ?? null);
  if (json === undefined) return { output: String(result), cut: true };
  const text = typeof output === "string" ? output : json;
  const hasTooManyValues = json.length > MAX_OUTPUT_VALUES && countValues(output) > MAX_OUTPUT_VALUES;
  // As text it is one value, and nothing need be lost.
  if (hasTooManyValues) return shortenOutput(json, maxBytes);
  if (Buffer.byteLength(json) <= maxBytes) return { output, cut: false };
  const kept = Math.min(KEPT_AT_EACH_END, Math.floor(maxBytes / 14));
  const head = text.slice(0, kept).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-kept).replace(/^[\udc00-\udfff]/, "");
  return { output: `${head}\n[… ${text.length - head.length - tail.length} characters cut …]\n${tail}`, cut: true };
}

/** Nothing for a value that JSON cannot hold, such as a function or one that refers to itself. */
function asJson(value: unknown): { output?: unknown; json?: string } {
  try {
    const output = readable(value);
    return { output, json: stringify(output) };
  } catch {
    return {};
  }
}

/** Never fewer than the server counts, for which an empty list or object holds one value. */
function countValues(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, item) => sum + 1 + countValues(item), 0) || 1;
}
