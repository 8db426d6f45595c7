// What of a file may leave the machine.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, relative, sep } from "node:path";
import type { FileInput } from "@/lib/contract/evidence";
import { holdsSecrets, isHoldpointData } from "@/lib/rules/calls/sensitive";
import { siteOf } from "@/lib/rules/calls/site";
import { toPosix } from "@/lib/rules/workspace";
import { maskTokens } from "@/lib/text/mask";
import { isInside } from "./inside";

export const MAX_FILE_BYTES = 1024 * 1024;
const MAX_DIFF_CHARACTERS = 200_000;
const MAX_ALL_CHARACTERS = 1_000_000;

export const NO_DIFF = {
  secret: "This file may hold secrets, so its content stayed on the agent's machine.",
  binary: "This is a binary file.",
  large: "This file is larger than 1 MiB, so its lines were not compared.",
  off: "This project takes only the names and line counts of changed files.",
  full: "The changes are too large for every diff to be sent.",
};

/** Where a list of files is headed. */
export type Audience = { workspace: string; diffs: boolean };

const SITE = { ...siteOf({}), home: toPosix(homedir()) };

/** Also by its name alone, since the rules let the agent read whatever lies in a folder of fixtures. */
export const isSecretFile = (file: string) =>
  [toPosix(file), `/${basename(file)}`].some((path) => holdsSecrets(path, SITE)) ||
  isHoldpointData(toPosix(file), SITE);

/** Git names folders without their links, so ours must be named so too before they are compared. */
export function withoutLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** Relative to the workspace, unless it lies outside. */
export const shownPath = (file: string, { workspace }: Audience) =>
  ((isInside(file, workspace) && relative(workspace, file)) || file).replaceAll(sep, "/");

/** Line by line, so that each hunk keeps the number of lines that its header states. */
function masked(hunks: string): string {
  let inKey = false;
  return hunks.replace(/^([ +-]?)([^\n]+)/gm, (_, sign: string, text: string) => {
    if (text.includes("PRIVATE KEY-----")) inKey = !text.includes("-----END ");
    else if (inKey && /^\W*[\w+/=]+(\\n)?\W*$/.test(text)) return `${sign}[masked]`;
    return sign + maskTokens(text);
  });
}

const inHeader = (path: string) => (/[\p{Cc}"]/u.test(path) ? JSON.stringify(path) : path);

type Named = Pick<FileInput, "path" | "old_path" | "change">;

/** Turns hunks into the entries that are sent, within one allowance for all of them. */
export class DiffWriter {
  #room = MAX_ALL_CHARACTERS;

  constructor(readonly audience: Audience) {}

  without(file: Named, why: string): FileInput {
    return { ...file, additions: 0, deletions: 0, diff_note: why };
  }

  with(file: Named, hunks: string): FileInput {
    const count = (sign: string) => hunks.split(`\n${sign}`).length - 1;
    const counted = { ...file, additions: count("+"), deletions: count("-") };
    if (!this.audience.diffs) return { ...counted, diff_note: NO_DIFF.off };
    // Cut between lines, since half of a token has no shape by which to mask it.
    const kept = hunks.slice(0, hunks.lastIndexOf("\n", Math.min(MAX_DIFF_CHARACTERS, this.#room)) + 1);
    if (kept.indexOf("\n") === kept.length - 1) return { ...counted, diff_note: NO_DIFF.full };
    this.#room -= kept.length;
    const before = file.change === "added" ? "/dev/null" : inHeader(`a/${file.old_path ?? file.path}`);
    const after = file.change === "deleted" ? "/dev/null" : inHeader(`b/${file.path}`);
    return {
      ...counted,
      diff: `--- ${before}\n+++ ${after}\n${masked(kept)}`,
      diff_note: kept.length < hunks.length ? "Only the start of this diff was sent." : undefined,
    };
  }
}
