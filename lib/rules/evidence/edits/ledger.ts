import type { Hunk } from "@/lib/text/patch";
import type { Edit } from "./edit";
import { hunksBetween } from "./hunks";

/** Why a file's diff is less than the whole truth. */
export type Gap = "unseen" | "unnumbered" | "overwritten" | "perhapsNew" | "everywhere";

/** What a step has done to one file so far. */
export type FileHistory = {
  /** Where it was when the step began. Absent if the step made it. */
  origin?: string;
  deleted?: boolean;
  /** At some point it had the name of a file that holds secrets. */
  secret?: boolean;
  /** Its content at two points, while both are known. Several edits then make one diff. */
  whole?: { before: string; now: string };
  /** The changes from before `whole` was known, or after it was lost. */
  hunks: Hunk[];
  gaps: Set<Gap>;
};

/** How much text may be searched in following edits through whole files. After that, each edit is shown by itself. */
const MAX_SEARCHED = 50_000_000;
const MAX_WHOLE_LENGTH = 1_000_000;
const MAX_GROWTH = 5_000;

/** Adds up a step's edits, file by file. */
export class Ledger {
  readonly files = new Map<string, FileHistory>();
  /** Files that the agent has read, and that were therefore there. */
  readonly seen = new Set<string>();
  #searched = 0;

  constructor(readonly holdsSecrets: (path: string) => boolean) {}

  apply(edit: Edit): void {
    if (edit.does === "delete" || edit.does === "move") {
      for (const path of edit.does === "move" || edit.recursive ? this.#within(edit.path) : [])
        this.#remove(path, edit.does === "move" ? edit.to + path.slice(edit.path.length) : undefined);
      this.#remove(edit.path, edit.does === "move" ? edit.to : undefined);
    } else if (edit.does === "write") this.#write(edit);
    else this.#change(this.#history(edit.path), edit);
  }

  #within(folder: string): string[] {
    this.#searched += this.files.size * 20;
    return this.#searched > MAX_SEARCHED ? [] : [...this.files.keys()].filter((path) => path.startsWith(`${folder}/`));
  }

  #history(path: string): FileHistory {
    const history: FileHistory = this.files.get(path) ?? { origin: path, hunks: [], gaps: new Set() };
    history.secret ||= this.holdsSecrets(path);
    this.files.set(path, history);
    return history;
  }

  #remove(path: string, to?: string): void {
    const history = this.#history(path);
    this.files.delete(path);
    const replacesAnother = to !== undefined && (this.files.has(to) || this.seen.has(to)) && history.origin !== to;
    if (replacesAnother) {
      this.#write({ does: "write", path: to, text: history.whole?.now });
      if (history.secret) this.#history(to).secret = true;
    }
    if (to !== undefined && !replacesAnother) this.files.set(to, history);
    else if (history.origin !== undefined) {
      const before = history.hunks.length === 0 && history.gaps.size === 0 ? history.whole?.before : undefined;
      const whole = before === undefined ? undefined : { before, now: "" };
      this.files.set(history.origin, {
        origin: history.origin,
        deleted: true,
        secret: history.secret,
        whole,
        hunks: [],
        gaps: new Set(whole ? [] : ["unseen"]),
      });
    }
  }

  #write({ path, text, existed, before }: Edit & { does: "write" }): void {
    const isFirst = !this.files.has(path);
    const history = this.#history(path);
    if (isFirst && !(existed ?? (before !== undefined || this.seen.has(path)))) {
      history.origin = undefined;
      if (existed === undefined) history.gaps.add("perhapsNew");
    }
    history.deleted = false;
    if (text === undefined) {
      // Whatever was done to it before has been overwritten.
      Object.assign(history, { hunks: [], whole: undefined });
      for (const gap of ["unnumbered", "everywhere", "overwritten"] as const) history.gaps.delete(gap);
      this.#change(history, { does: "change", path });
      return;
    }
    const start = history.origin === undefined ? "" : (history.whole?.before ?? (isFirst ? before : undefined));
    if (history.origin === undefined || start === undefined) {
      history.hunks = [];
      history.gaps = new Set(history.origin ? ["overwritten"] : history.gaps.has("perhapsNew") ? ["perhapsNew"] : []);
    }
    history.whole = { before: start ?? "", now: text };
  }

  #change(history: FileHistory, edit: Edit): void {
    if (edit.does === "replace" && edit.before !== undefined) {
      if (history.whole) history.whole.now = edit.before;
      else history.whole = { before: edit.before, now: edit.before };
    }
    if (history.whole && this.#follow(history.whole, edit)) return;
    settle(history);
    if (edit.does === "change") history.gaps.add("unseen");
    if (edit.does === "replace" && edit.everywhere) history.gaps.add("everywhere");
    const hunks =
      edit.does === "patch"
        ? edit.hunks
        : edit.does === "replace"
          ? hunksBetween(edit.old, edit.text)
          : edit.does === "append"
            ? hunksBetween("", edit.text)
            : [];
    for (const hunk of hunks) history.hunks.push(hunk);
    if (hunks.length > 0 && !(edit.does === "patch" && edit.numbered)) history.gaps.add("unnumbered");
  }

  /** Makes the edit in the known content, if it can. */
  #follow(whole: { now: string }, edit: Edit): boolean {
    this.#searched += whole.now.length;
    if (this.#searched > MAX_SEARCHED || whole.now.length > MAX_WHOLE_LENGTH) return false;
    if (edit.does === "append") whole.now += edit.text;
    if (edit.does !== "replace") return edit.does === "append";
    // Claude Code matches "\n" in an edit with "\r\n" in the file.
    const pieces = whole.now.replaceAll("\r\n", "\n").split(edit.old.replaceAll("\r\n", "\n"));
    const fits = edit.everywhere ? pieces.length > 1 : pieces.length === 2;
    // Replacing everywhere can make far more text than the call held.
    if (!fits || (pieces.length - 2) * (edit.text.length - edit.old.length) > MAX_GROWTH) return false;
    whole.now = pieces.join(edit.text);
    return true;
  }
}

/** Turns what is known of the whole content into hunks. */
export function settle(history: FileHistory): Hunk[] {
  if (history.whole) history.hunks = history.hunks.concat(hunksBetween(history.whole.before, history.whole.now));
  history.whole = undefined;
  return history.hunks;
}
