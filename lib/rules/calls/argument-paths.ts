import { isJsonObject } from "@/lib/text/json";

const MAX_DEPTH = 5;
const MAX_ITEMS = 3;

/** A condition's path cannot lead through other names. */
const PLAIN_NAME = /^[\p{L}_$@][\p{L}\p{N}_$@-]{0,38}$/u;

/** The values in a call's arguments, each with the path by which a condition would name it. Lists give their first items. */
export function* argumentPaths(value: unknown, trail: string[] = []): Generator<[path: string, value: unknown]> {
  if (trail.length > MAX_DEPTH) return;
  if (Array.isArray(value)) {
    // A path to a list of plain values already stands for each of them.
    for (const item of value.slice(0, MAX_ITEMS))
      yield* argumentPaths(item, isJsonObject(item) || Array.isArray(item) ? [...trail, "*"] : trail);
  } else if (isJsonObject(value)) {
    for (const [name, inner] of Object.entries(value))
      if (PLAIN_NAME.test(name)) yield* argumentPaths(inner, [...trail, name]);
  } else if (trail.length > 0) yield [trail.join("."), value];
}
