import { isJsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

const MAX_VALUES_OF_LIST = 100;
const MAX_VALUES_OF_FIELD = 500;
const MAX_LENGTH = 40_000;

/** What the queue's search knows of one text. Erasing removes a quoted text by this very form. */
export const searchedPartOf = (value: unknown): string => oneLine(value, 600);

/** Level by level, so that a long list in one argument does not crowd out the other arguments. */
function valuesIn(field: unknown): unknown[] {
  const [values, pending] = [[] as unknown[], [field]];
  for (const value of pending) {
    const inner = Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : undefined;
    if (!inner) values.push(value);
    else if (pending.length < MAX_VALUES_OF_FIELD) pending.push(...inner.slice(0, MAX_VALUES_OF_LIST));
  }
  return values;
}

/** The start of each field, and of each value in a field that is a list or an object. */
export function searchTextOf(fields: readonly unknown[]): string {
  let room = MAX_LENGTH;
  return fields
    .flatMap(valuesIn)
    .map(searchedPartOf)
    .filter((part) => {
      room -= part.length;
      return part !== "" && room >= 0;
    })
    .join(" ");
}
