// A framework passes the model's input through the tool's schema, which may transform it, add defaults and drop
// unknown fields. A card's arguments, and so an edit, are always the schema's input. The schema is never applied to
// its own output, or an amount in cents would be multiplied twice.
import { isDeepStrictEqual } from "node:util";
import { type Fields, hasFields, mapFields, pathTo, withPlainNumbers } from "./values.ts";

/** Applies a tool's schema, and throws if the input does not fit it. */
export type InputSchema = (input: unknown) => unknown;

/** `args` is what a card shows, and `value` is what the schema makes of it. */
export type ToolInput = { args: unknown; value: unknown };

/** The input's own values under the output's keys, so with the defaults and without the fields that were dropped. */
function withKeysOf(output: unknown, input: unknown): unknown {
  if (Array.isArray(input) && Array.isArray(output)) return input.map((item, at) => withKeysOf(output[at], item));
  if (!hasFields(input) || !hasFields(output)) return input;
  return mapFields(output, (value, key) => (Object.hasOwn(input, key) ? withKeysOf(value, input[key]) : value));
}

function isJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}

/** Whether these arguments can stand on a card for `value`. */
export async function yields(schema: InputSchema, args: unknown, value: unknown): Promise<boolean> {
  try {
    return isJson(args) && isDeepStrictEqual(await schema(structuredClone(args)), value);
  } catch {
    return false;
  }
}

/** What to show for `input`, of which the schema has made `value`. */
export async function showInput(schema: InputSchema, input: unknown, value: unknown): Promise<ToolInput> {
  const completed = withKeysOf(value, input);
  // A key that a transform made, or a default that it changed, is no input. The card's preview names those.
  const stands = !isDeepStrictEqual(completed, input) && (await yields(schema, completed, value));
  return { args: stands ? completed : input, value };
}

/** The schema gets a copy, because a transform may change its input in place. */
export async function readInput(schema: InputSchema, input: unknown): Promise<ToolInput> {
  return showInput(schema, input, await schema(structuredClone(input)));
}

/** The paths of the input's fields that the output lacks, where the two have the same shape. */
function missingFields(input: unknown, output: unknown, path = ""): string[] {
  const comparable = Array.isArray(input) ? Array.isArray(output) : hasFields(input) && hasFields(output);
  if (!comparable) return [];
  return Object.entries(input as Fields).flatMap(([key, item]) => {
    if (Object.hasOwn(output as Fields, key)) return missingFields(item, (output as Fields)[key], pathTo(path, key));
    return Array.isArray(input) ? [] : [pathTo(path, key)];
  });
}

/** Throws unless all of the edit takes effect: a person who adds `dry_run` must not get a real run. */
export async function readEdit(schema: InputSchema, proposed: ToolInput, edits: unknown): Promise<ToolInput> {
  const args = withPlainNumbers(edits);
  const value = await schema(structuredClone(args));
  // A transform may rename fields. Those that the proposal already had are not the person's doing.
  const renamed = new Set(missingFields(proposed.args, proposed.value));
  const unknown = missingFields(args, value).filter((path) => !renamed.has(path));
  if (unknown.length > 0 && (await yields(schema, without(args, new Set(unknown)), value)))
    throw new Error(`The tool takes no ${unknown.join(" or ")}.`);
  return { args, value };
}

function without(input: unknown, paths: Set<string>, path = ""): unknown {
  if (Array.isArray(input)) return input.map((item, at) => without(item, paths, pathTo(path, at)));
  if (!hasFields(input)) return input;
  const kept = Object.entries(input).filter(([key]) => !paths.has(pathTo(path, key)));
  return mapFields(Object.fromEntries(kept), (item, key) => without(item, paths, pathTo(path, key)));
}
