import type { CallClass, Hazard } from "@/lib/contract/calls";
import type { FilePatch } from "@/lib/text/patch";

/** What a grant would cover. Two parts with the same `key` mean the same. */
export type Scope = { key: string; words: string };

export const scopeOf = (words: string, ...key: string[]): Scope => ({ key: JSON.stringify(key), words });

/** The simple commands of one call, from the first `index` up to but not including the second. */
export type CommandRange = readonly [from: number, to: number];

/** One program with its arguments, as project rules see it. All the parts that come of it share this one object. */
export type SimpleCommand = {
  /** Counts the call's commands in the order in which they were read. */
  index: number;
  /** Its words as typed, and then in any plainer spelling. */
  spellings: string[][];
  /** Every folder that it may run in. */
  cwds: readonly string[];
  /** The commands whose output reaches it, as through a pipe. */
  fedBy: readonly CommandRange[];
};

/** One thing that a call does. A shell command has as many as it has commands and redirects. */
export type Part = {
  class: CallClass;
  hazard?: Hazard;
  /** For the card, when the part is risky or unknown. */
  sentence?: string;
  /** Where it stands in the command. */
  span?: [number, number];
  command?: SimpleCommand;
  /** It is a redirect of that command, which allowing the command does not allow. */
  redirect?: boolean;
  path?: string;
  scope?: Scope;
  /** The worktree that it adds to the workspace, if it succeeds. */
  worktree?: string;
  /** Output sent to a file, which does not turn a test run into a change. */
  incidental?: boolean;
  /** What it destroys is what the file held, and the file itself stays. */
  overwrites?: boolean;
  /** Its file is made from a template, which passes if the agent's machine shows that the file is not there yet. */
  isFromTemplate?: boolean;
  /** The section of a patch that it comes of, with absolute paths. */
  patch?: FilePatch;
  /** It comes of arguments that may or may not be a command. */
  guessed?: boolean;
};

export const risky = (hazard: Hazard, sentence: string, scope?: Scope): Part => ({
  class: "risky",
  hazard,
  sentence,
  scope,
});

/** A part that no longer counts towards the call's class, but that a deny or ask rule can still meet. */
export const forRulesOnly = ({ command, path, redirect }: Part): Part => ({
  class: "read",
  command,
  path,
  redirect,
  guessed: true,
});

export const needsConsent = (part: Part) => part.class === "risky" || part.class === "unknown";

/** Stands for text that only the shell will know, and is followed by its source, as in "\0$NAME". No command can hold it. */
export const HOLE = "\0";

export const isResolved = (text: string) => !text.includes(HOLE);

/** A set from a list of words, which keeps tables of programs readable. */
export const wordSet = (words: string) => new Set(words.trim().split(/\s+/));
