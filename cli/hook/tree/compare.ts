import { join } from "node:path";
import type { FileInput } from "@/lib/contract/evidence";
import { MAX_SENT_FILES } from "@/lib/contract/limits";
import { plural } from "@/lib/text/plain";
import { type Audience, DiffWriter, isSecretFile, MAX_FILE_BYTES, NO_DIFF, shownPath } from "./file-content";
import { itemsOf, linesOf } from "./look";
import type { Shadow } from "./shadow";

const MAX_COMPARED_BYTES = 16 * 1024 * 1024;
const SUBMODULE_MODE = "160000";

/** `before` and `after` are the ids of its contents. `why` is set if those are not to be compared. */
type Change = { file: string; oldFile?: string; before?: string; after?: string; why?: string };

type Comparison = { from: string; to: string; pathspecs?: string[]; cwd?: string };

/** Needs no file's content, so it finds only the renames that changed nothing. */
async function listChanges(shadow: Shadow, { from, to, pathspecs = [], cwd }: Comparison): Promise<Change[]> {
  const flags = ["-r", "-z", "--raw", "--no-abbrev", "-M100%", "--ignore-submodules=dirty"];
  const items = itemsOf(await shadow.git(["diff-tree", ...flags, from, to, "--", ...pathspecs], { cwd })).reverse();
  const nextFile = () => join(shadow.repository.root, items.pop() ?? "");
  const present = (id = "") => (/^0*$/.test(id) ? undefined : id);
  const changes: Change[] = [];
  while (items.length > 0) {
    const [oldMode, newMode, before, after, status = ""] = (items.pop() ?? "").slice(1).split(" ");
    const oldFile = status.startsWith("R") ? nextFile() : undefined;
    const change = { oldFile, file: nextFile(), before: present(before), after: present(after) };
    if ([oldMode, newMode].includes(SUBMODULE_MODE)) changes.push({ ...change, why: "This is a submodule." });
    else if (before === after) changes.push({ ...change, why: `Only its ${oldFile ? "name" : "mode"} changed.` });
    else changes.push({ ...change, why: isSecretFile(change.file) ? NO_DIFF.secret : undefined });
  }
  return changes;
}

const contentsOf = ({ before, after }: Change) => [before, after].filter((id) => id !== undefined);

async function markTooLarge(shadow: Shadow, changes: Change[]): Promise<void> {
  const input = changes
    .flatMap(contentsOf)
    .map((id) => `${id}\n`)
    .join("");
  const lines = linesOf(await shadow.git(["cat-file", "--batch-check=%(objectname) %(objectsize)"], { input }));
  const sizes = new Map(lines.map((line) => [line.split(" ")[0], Number(line.split(" ")[1])]));
  let room = MAX_COMPARED_BYTES;
  for (const change of changes) {
    // The content of a large file was never stored, and so has no size here.
    const bytes = Math.max(...contentsOf(change).map((id) => sizes.get(id) ?? Number.NaN));
    if (Number.isNaN(bytes)) change.why = "Its content was not read: it is over 1 MiB, or is not in this clone.";
    else if (bytes > MAX_FILE_BYTES) change.why = NO_DIFF.large;
    else if (bytes > room) change.why = NO_DIFF.full;
    else room -= bytes;
  }
}

/** Compares two trees that hold only these contents, each under its number, so that no odd file name has to be parsed. */
async function patchesOf(shadow: Shadow, changes: Change[]) {
  const treeOf = async (side: "before" | "after") => {
    const entries = changes.map((change, index) => (change[side] ? `100644 blob ${change[side]}\t${index}\n` : ""));
    return (await shadow.git(["mktree"], { input: entries.join("") })).trim();
  };
  const trees = await Promise.all([treeOf("before"), treeOf("after")]);
  const output = await shadow.git(["diff-tree", "-p", "-M", "-l200", "--no-ext-diff", "--no-textconv", ...trees]);
  return `\n${output}`
    .split("\ndiff --git ")
    .slice(1)
    .map((patch) => {
      const [, from, to] = /^a\/(\d+) b\/(\d+)/.exec(patch) ?? [];
      const start = patch.indexOf("\n@@ ");
      return {
        from: changes[Number(from)],
        to: changes[Number(to)],
        hunks: start < 0 ? undefined : patch.slice(start + 1).replace(/\n?$/, "\n"),
        isBinary: start < 0 && patch.includes("\nBinary files "),
      };
    });
}

/** The files that differ between two trees or commits, ready to be sent. */
export async function compareTrees(shadow: Shadow, comparison: Comparison, audience: Audience): Promise<FileInput[]> {
  if (comparison.from === comparison.to) return [];
  const all = await listChanges(shadow, comparison);
  if (all.length > MAX_SENT_FILES)
    shadow.missing.add(
      `${plural(all.length, "file")} changed, of which the first ${MAX_SENT_FILES.toLocaleString("en")} are listed.`,
    );
  const changes = new Set(all.slice(0, MAX_SENT_FILES));
  const comparable = () => [...changes].filter(({ why }) => !why);
  await markTooLarge(shadow, comparable());

  const hunksOf = new Map<Change, string>();
  for (const { from, to, hunks, isBinary } of await patchesOf(shadow, comparable())) {
    if (!from || !to) continue;
    if (from !== to) {
      changes.delete(from);
      to.oldFile = from.file;
    }
    if (hunks) hunksOf.set(to, hunks);
    else if (isBinary) to.why = NO_DIFF.binary;
  }

  const writer = new DiffWriter(audience);
  return [...changes].map((each) => {
    const { file, oldFile, before, after, why } = each;
    const change = oldFile ? "renamed" : !before ? "added" : after ? "modified" : "deleted";
    const named = {
      path: shownPath(file, audience),
      old_path: oldFile && shownPath(oldFile, audience),
      change,
    } as const;
    const hunks = hunksOf.get(each);
    return hunks ? writer.with(named, hunks) : writer.without(named, why ?? "The file is empty.");
  });
}
