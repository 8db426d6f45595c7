import type { ChangedFile } from "@/lib/contract/evidence";

const hunksOf = (diff: string) => diff.slice(Math.max(diff.search(/^@@/m), 0));
const endingLine = (text: string) => (text.endsWith("\n") ? text : `${text}\n`);

/** Nothing for a file that was added and then deleted. */
function merge(changes: ChangedFile[]): ChangedFile[] {
  const [first, last] = [changes[0], changes.at(-1)];
  if (!first || !last || first === last) return changes;
  const [wasThere, isThere] = [first.change !== "added", last.change !== "deleted"];
  if (!wasThere && !isThere) return [];
  const formerPath = first.old_path ?? first.path;
  const renamed = wasThere && isThere && formerPath !== last.path;
  const diffs = changes.flatMap(({ diff }) => diff || []);
  const notes = [
    diffs.length > 1 &&
      "Several steps changed it. Their changes are shown one after another, and their counts are added up.",
    ...new Set(changes.map(({ diff_note }) => diff_note)),
  ];
  const sum = (count: "additions" | "deletions") => changes.reduce((total, each) => total + each[count], 0);
  return [
    {
      path: last.path,
      old_path: renamed ? formerPath : undefined,
      change: !wasThere ? "added" : !isThere ? "deleted" : renamed ? "renamed" : "modified",
      additions: sum("additions"),
      deletions: sum("deletions"),
      diff: diffs.map((diff, index) => endingLine(index === 0 ? diff : hunksOf(diff))).join("") || null,
      diff_note: notes.filter(Boolean).slice(0, 3).join(" ") || undefined,
      source: changes.every(({ source }) => source === "tree") ? "tree" : "calls",
    },
  ];
}

/** The files of several steps, oldest first, as one list with an entry for each file. */
export function mergeFiles(steps: readonly (readonly ChangedFile[])[]): ChangedFile[] {
  const byPath = new Map<string, ChangedFile[]>();
  for (const file of steps.flat()) {
    const from = file.old_path !== undefined && !byPath.has(file.path) ? file.old_path : file.path;
    const changes = byPath.get(from) ?? [];
    if (from !== file.path) byPath.delete(from);
    changes.push(file);
    byPath.set(file.path, changes);
  }
  return [...byPath.values()].flatMap(merge);
}
