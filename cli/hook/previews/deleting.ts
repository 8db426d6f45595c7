import { readdirSync } from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import { withoutLinks } from "@/cli/hook/tree/file-content";
import { isInside } from "@/cli/hook/tree/inside";
import { itemsOf, type Look } from "@/cli/hook/tree/look";
import { NoRepository, Repository } from "@/cli/hook/tree/repository";
import { Shadow, statsOf } from "@/cli/hook/tree/shadow";
import { plural } from "@/lib/text/plain";

const MAX_COUNTED = 100_000;

/** What one command would destroy, with absolute paths. */
export type Deleted = { lost: string[]; unrecoverable: string[]; missing: string[] };

/** A shell's pattern for one name. Stars are joined, so that no pattern takes long to match. */
function matcherOf(pattern: string): RegExp {
  const parts = pattern.split(/\*+/).map((part) =>
    part
      .replace(/[.+^${}()|\\]/g, "\\$&")
      .replaceAll("?", ".")
      .replaceAll("[!", "[^")
      .replaceAll("[\\^", "[^"),
  );
  const [first = "", ...rest] = parts;
  const last = rest.pop();
  const middle = rest.map((part, index) => `(?=(.*?${part}))\\${index + 1}`).join("");
  return new RegExp(
    `^${pattern.startsWith(".") ? "" : "(?!\\.)"}${first}${middle}${last === undefined ? "" : `.*${last}`}$`,
    "s",
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The paths that exist under this name, or else that match it as a pattern. */
export function expand(path: string, look: Look): string[] {
  const { root } = parse(path);
  let found = [root];
  for (const name of path.slice(root.length).split(sep)) {
    found = found.flatMap((folder) => {
      look.timeLeft();
      if (statsOf(join(folder, name))) return [join(folder, name)];
      if (!/[*?[]/.test(name)) return [];
      const matcher = matcherOf(name);
      return namesIn(folder).flatMap((each) => (matcher.test(each) ? [join(folder, each)] : []));
    });
  }
  // A link is deleted itself, and not what it leads to.
  return found.map((each) => join(withoutLinks(dirname(each)), basename(each)));
}

function filesUnder(targets: string[], look: Look): { files: string[]; isWhole: boolean } {
  const folders = targets.filter((target) => statsOf(target)?.isDirectory());
  const files = targets.filter((target) => !statsOf(target)?.isDirectory());
  for (const folder of folders) {
    // Half of the time is left for asking git.
    if (files.length > MAX_COUNTED || look.timeLeft() < look.limitMs / 2) return { files, isWhole: false };
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
  }
  return { files, isWhole: true };
}

/** The files of which git has an exact copy that the deletion leaves in place. */
async function keptByGit(folder: string, targets: string[], look: Look): Promise<string[]> {
  const repository = await Repository.around(folder, look).catch((error) => {
    if (!(error instanceof NoRepository)) throw error;
  });
  if (!repository) return [];
  if (targets.some((target) => isInside(join(repository.commonFolder, "objects"), target))) return [];
  const shadow = await Shadow.of(repository);
  const [tracked, differing] = await Promise.all([shadow.git(["ls-files", "-z", "-v"]), shadow.status()]);
  const changed = new Set(differing.filter(({ unstaged }) => unstaged !== " ").map(({ path }) => path));
  // Any tag but H marks a file whose changes git has been told to overlook.
  const paths = itemsOf(tracked).flatMap((item) => (item.startsWith("H") ? [item.slice(2)] : []));
  return paths.filter((path) => !changed.has(path)).map((path) => join(repository.root, path));
}

export async function describeDeleting(targets: string[], look: Look): Promise<Deleted> {
  const { files, isWhole } = filesUnder(targets, look);
  const kept = new Set<string>();
  for (const folder of new Set(targets.map((target) => nearestRepositoryRoot(dirname(target))))) {
    if (folder) for (const file of await keptByGit(folder, targets, look)) kept.add(file);
  }
  return {
    lost: files,
    unrecoverable: files.filter((file) => !kept.has(file)),
    missing: isWhole ? [] : [`Counting stopped at ${plural(files.length, "file")}, and more would be deleted.`],
  };
}

function nearestRepositoryRoot(folder: string): string | undefined {
  if (statsOf(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : nearestRepositoryRoot(dirname(folder));
}
