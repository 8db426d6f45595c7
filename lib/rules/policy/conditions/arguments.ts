import { isJsonObject } from "@/lib/text/json";
import type { Effort } from "./effort";

/** One place that an argument's path leads to. `arg` names it with indexes in place of `*`, as in "items.2.price". */
export type Found = { arg: string } & ({ value: unknown } | { absent: true } | { flaw: string });

/**
 * The values at a dotted path. A list stands for each of its items, with or without a `*`, unless a number picks one.
 * An empty list gives nothing.
 */
export function valuesAt(args: unknown, path: string, effort: Effort): Found[] {
  const names = path.split(".");
  const found: Found[] = [];

  function visit(value: unknown, depth: number, trail: string[]): void {
    effort.spend(EFFORT_PER_VALUE);
    const name = names[depth];
    const arg = [...trail, ...names.slice(depth)].join(".");
    if (value === null || value === undefined) found.push({ arg, absent: true });
    else if (Array.isArray(value)) {
      if (name !== undefined && /^\d+$/.test(name)) visit(value[Number(name)], depth + 1, [...trail, name]);
      else value.forEach((item, index) => void visit(item, name === "*" ? depth + 1 : depth, [...trail, `${index}`]));
    } else if (name === undefined) found.push({ arg, value });
    else if (name !== "*" && isJsonObject(value))
      visit(Object.hasOwn(value, name) ? value[name] : undefined, depth + 1, [...trail, name]);
    else
      found.push({
        arg,
        flaw: `Give ${trail.join(".") || "the arguments"} as ${name === "*" ? "a list" : "an object"}`,
      });
  }

  visit(args, 0, []);
  return found;
}

const EFFORT_PER_VALUE = 50;
