// The git commands that throw work away.
import { join } from "node:path";
import { compareTrees } from "@/cli/hook/tree/compare";
import type { Audience } from "@/cli/hook/tree/file-content";
import { itemsOf } from "@/cli/hook/tree/look";
import { isUntracked, type Shadow } from "@/cli/hook/tree/shadow";
import type { PreviewInput } from "@/lib/contract/evidence";
import { Options } from "@/lib/rules/shell/options";
import { listDropped } from "./commits";

export type Discarded = Partial<Pick<PreviewInput, "files" | "dropped_commits">> & {
  /** Absolute paths of the files whose content or changes no commit holds. */
  unrecoverable: string[];
};

type Scene = { shadow: Shadow; args: string[]; cwd: string; audience: Audience };

const fromRoot = ({ repository }: Shadow, paths: string[]) => paths.map((path) => join(repository.root, path));

/** Tracked files are put back as a commit has them, or without one as the index does. */
async function putBack(
  { shadow, cwd, audience }: Scene,
  commit: string | undefined,
  pathspecs: string[],
): Promise<Discarded> {
  const tracked = (await shadow.status({ cwd, pathspecs })).filter((file) => !isUntracked(file));
  const unstaged = tracked.filter((file) => file.unstaged !== " ");
  const to = commit ?? (await shadow.writeTree());
  await shadow.stage(unstaged.map(({ path }) => path));
  // A file that was only deleted comes back, and nothing of it is lost.
  const losing = (commit ? tracked : unstaged).filter((file) => file.unstaged !== "D" && file.staged !== "D");
  return {
    files: await compareTrees(shadow, { from: await shadow.writeTree(), to, cwd, pathspecs }, audience),
    unrecoverable: fromRoot(
      shadow,
      losing.map(({ path }) => path),
    ),
  };
}

async function commitNamed({ shadow }: Scene, name: string): Promise<string> {
  const id = await shadow.repository.commit(name);
  if (!id) throw new Error(`There is no commit named ${name} yet.`);
  return id;
}

async function reset(scene: Scene): Promise<Discarded> {
  const { shadow } = scene;
  const options = new Options(scene.args);
  const target = await commitNamed(scene, options.operands[0] ?? "HEAD");
  const dropped_commits = await listDropped(shadow, { tips: shadow.head ? [shadow.head] : [], except: [target] });
  return { dropped_commits, ...(options.mayHave("--hard") ? await putBack(scene, target, []) : { unrecoverable: [] }) };
}

async function checkout(scene: Scene): Promise<Discarded> {
  const options = new Options(scene.args, "-b -B -c -C");
  if (options.has("-B -C --force-create")) throw new Error("It moves a branch.");
  const { operands, literal } = options;
  const commit = operands.length > literal.length ? await scene.shadow.repository.commit(operands[0] ?? "") : undefined;
  const pathspecs = operands.slice(commit ? 1 : 0);
  return putBack(scene, commit ?? (pathspecs.length > 0 ? undefined : scene.shadow.head), pathspecs);
}

async function restore(scene: Scene): Promise<Discarded> {
  const options = new Options(scene.args, "-s --source");
  const source = options.value("-s --source") ?? (options.has("-S --staged") ? "HEAD" : undefined);
  return putBack(scene, source && (await commitNamed(scene, source)), options.operands);
}

async function clean({ shadow, args, cwd }: Scene): Promise<Discarded> {
  const options = new Options(args, "-e --exclude");
  const entersFolders = options.has("-d") || options.operands.length > 0;
  const flags = [
    ...(options.has("-x") ? [] : ["--exclude-standard"]),
    ...(options.has("-X") ? ["--ignored"] : []),
    ...(entersFolders ? [] : ["--directory"]),
    ...options.values("-e --exclude").map((pattern) => `--exclude=${pattern}`),
  ];
  const listed = itemsOf(
    await shadow.git(["ls-files", "-z", "--others", "--full-name", ...flags, "--", ...options.operands], { cwd }),
  );
  if (entersFolders && listed.some((path) => path.endsWith("/")))
    shadow.missing.add("Folders that are git repositories of their own were not counted.");
  return {
    unrecoverable: fromRoot(
      shadow,
      listed.filter((path) => !path.endsWith("/")),
    ),
  };
}

async function deleteBranch({ shadow, args }: Scene): Promise<Discarded> {
  const options = new Options(args);
  if (!options.has("-D -d --delete")) throw new Error("It moves a branch.");
  const doomed = options.operands.map((name) => `${options.has("-r --remotes") ? "remotes" : "heads"}/${name}`);
  const refs = [...(await shadow.repository.refs("refs/"))];
  const idsOf = (isDoomed: boolean) =>
    refs.filter(([name]) => doomed.includes(name) === isDoomed).map(([, { id }]) => id);
  return { dropped_commits: await listDropped(shadow, { tips: idsOf(true), except: idsOf(false) }), unrecoverable: [] };
}

async function dropStash(scene: Scene): Promise<Discarded> {
  const { shadow, audience } = scene;
  const [verb, entry = "0"] = new Options(scene.args).operands;
  if (verb === "clear") shadow.missing.add("Every stash would go, and only the newest is shown.");
  const stash = await commitNamed(scene, /^\d+$/.test(entry) ? `stash@{${entry}}` : entry);
  const files = await compareTrees(shadow, { from: stash, to: `${stash}^` }, audience);
  const untracked = await shadow.repository.commit(`${stash}^3`);
  const listings = [["diff-tree", `${stash}^`, stash], ...(untracked ? [["ls-tree", untracked]] : [])];
  const paths = await Promise.all(
    listings.map(([name = "", ...trees]) => shadow.git([name, "-r", "-z", "--name-only", ...trees])),
  );
  return { files, unrecoverable: fromRoot(shadow, paths.flatMap(itemsOf)) };
}

export const DISCARDS = new Map<string, (scene: Scene) => Promise<Discarded>>([
  ["git reset", reset],
  ["git checkout", checkout],
  ["git switch", checkout],
  ["git restore", restore],
  ["git clean", clean],
  ["git branch", deleteBranch],
  ["git stash", dropStash],
]);
