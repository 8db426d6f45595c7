import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileInput } from "@/lib/contract/evidence";
import { compareTrees } from "./compare";
import type { Audience } from "./file-content";
import type { Repository } from "./repository";
import { Shadow } from "./shadow";

/** The files as they are now, whether committed, staged or neither, as a git tree. */
async function capture(repository: Repository, workspace: string, objectsFolder: string) {
  const shadow = await Shadow.of(repository, objectsFolder);
  const differing = await shadow.status({ cwd: workspace, pathspecs: ["."] });
  await shadow.stage(differing.filter(({ unstaged }) => unstaged !== " ").map(({ path }) => path));
  return { shadow, tree: await shadow.writeTree() };
}

/** The tree's id. What the repository lacks of its content is kept in `objectsFolder`. */
export async function captureTree(repository: Repository, workspace: string, objectsFolder: string): Promise<string> {
  return (await capture(repository, workspace, objectsFolder)).tree;
}

/** How the workspace's files differ from a tree that `captureTree` gave. */
export async function changesSince(
  repository: Repository,
  start: { tree: string; objectsFolder: string },
  audience: Audience,
): Promise<{ files: FileInput[]; missing: string[] }> {
  const { workspace } = audience;
  const { shadow, tree } = await capture(repository, workspace, start.objectsFolder);
  const files = await compareTrees(shadow, { from: start.tree, to: tree, cwd: workspace, pathspecs: ["."] }, audience);
  if (existsSync(join(repository.root, ".gitmodules"))) shadow.missing.add("Submodules were not looked into.");
  return { files, missing: [...shadow.missing] };
}
