import { HOLE } from "@/lib/rules/calls/part";
import type { Stream } from "@/lib/rules/shell/state";
import type { Block } from "./syntax/tree";

/** What is known of the objects in a variable or a pipeline. */
export type Value = {
  /** Each as text, with a HOLE for what only the shell will know. */
  items: string[];
  /** The items are only what it may hold, as after a filter or a branch. */
  loose?: boolean;
  /** It is an array even if it has one item, so that `+` adds another. */
  isList?: boolean;
  /** The items are patterns that cover the paths of file objects. */
  files?: boolean;
  /** A hash table's entries, by their keys as typed. */
  table?: Map<string, Value>;
  blocks?: Block[];
  downloaded?: boolean;
  /** The variable whose secret it would show, or ALL_VARIABLES. */
  secret?: string;
};

export const ALL_VARIABLES = "*";
/** A process that the script itself started, as Bash spells it. */
export const OWN_PROCESS = `${HOLE}$!`;
export const MAX_ITEMS = 64;

export const nothing = (): Value => ({ items: [] });
export const known = (...items: string[]): Value => ({ items });

/** Something that is made from `sources`, and so is as downloaded and as secret as they are. */
export function unknown(source = "(a value)", ...sources: (Value | undefined)[]): Value {
  return {
    items: [HOLE + source.slice(0, 80)],
    downloaded: sources.some((each) => each?.downloaded),
    secret: sources.find((each) => each?.secret)?.secret,
  };
}

/** One after the other. */
export function together(values: Value[]): Value {
  const present = values.filter(({ items }) => items.length > 0);
  if (present.length <= 1) return present[0] ?? nothing();
  const items = present.flatMap((value) => value.items);
  const made = unknown("(many values)", ...present);
  return {
    ...made,
    items: items.length > 16 * MAX_ITEMS ? made.items : items,
    loose: present.some(({ loose }) => loose),
    files: present.every(({ files }) => files),
    blocks: [...new Set(present.flatMap(({ blocks = [] }) => blocks))],
  };
}

export const someOf = (value: Value): Value => ({ ...value, items: [...new Set(value.items)], loose: true });

/** The words that it becomes, where their number and their order matter. */
export const wordsOf = (value: Value): string[] => (value.loose && !value.files ? [`${HOLE}(a value)`] : value.items);

export const textOf = (value: Value): string => wordsOf(value).join(" ");

export function toStream(value: Value): Stream {
  const { downloaded, files, items } = value;
  if (files) return { paths: items.length === 1 ? items[0] : undefined };
  const text = wordsOf(value).join("\n");
  return { downloaded, text: text.startsWith(HOLE) ? undefined : text };
}

export function fromStream({ text, paths, downloaded }: Stream, source: string): Value {
  if (text !== undefined) return { items: text.replace(/\n$/, "").split("\n"), downloaded };
  return paths ? { items: [paths], files: true, loose: true } : { ...unknown(source), downloaded };
}
