import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

const MAX_VALUES_OF_LIST = 100;
const MAX_VALUES_OF_FIELD = 500;
const MAX_LENGTH = 40_000;

/** What the queue's search knows of one text. Erasing removes a quoted text by this very form. */
export const searchedPartOf = (value: unknown): string => oneLine(value, 600);

/** Not `Object.values`, which takes several times as long for an object with very many fields. */
function firstValuesOf(value: unknown[] | JsonObject): unknown[] {
  if (Array.isArray(value)) return value.slice(0, MAX_VALUES_OF_LIST);
  return Object.keys(value)
    .slice(0, MAX_VALUES_OF_LIST)
    .map((key) => value[key]);
}

/** Level by level, so that a long list in one argument does not crowd out the other arguments. */
function valuesIn(field: unknown): unknown[] {
  const [values, pending] = [[] as unknown[], [field]];
  for (const value of pending) {
    if (!Array.isArray(value) && !isJsonObject(value)) values.push(value);
    else if (pending.length < MAX_VALUES_OF_FIELD) pending.push(...firstValuesOf(value));
  }
  return values;
}

/** The start of each field, and of each value in a field that is a list or an object, one on each line. */
export function searchTextOf(fields: readonly unknown[]): string {
  let room = MAX_LENGTH;
  return fields
    .flatMap(valuesIn)
    .map(searchedPartOf)
    .filter((part) => {
      room -= part.length;
      return part !== "" && room >= 0;
    })
    .join("\n");
}
