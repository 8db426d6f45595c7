// Where `connect` keeps the address and key for each harness and folder.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "@/cli/git";
import type { HarnessName } from "@/cli/harnesses";
import { configFolder } from "@/cli/login/stored-logins";

/** Without a folder, it is the file of `connect --global`. */
export function connectionFile(name: HarnessName, folder: string | undefined): string {
  const stem = folder ? createHash("sha256").update(realpathSync(folder)).digest("hex").slice(0, 16) : "global";
  return join(configFolder(), name, `${stem}.json`);
}

export function connectionFiles(name: HarnessName): string[] {
  const folder = join(configFolder(), name);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((each) => /^([0-9a-f]{16}|global)\.json$/.test(each)).map((each) => join(folder, each));
}

/** The working folder and its repository, since a harness also applies a project's hooks in subfolders and worktrees. */
export function foldersAround(): string[] {
  const gitFolder = git("rev-parse", "--path-format=absolute", "--git-common-dir");
  const folders = [process.cwd(), git("rev-parse", "--show-toplevel"), gitFolder && dirname(gitFolder)];
  return [...new Set(folders.filter((folder): folder is string => Boolean(folder)))];
}

export const connectedFolder = (name: HarnessName): string | undefined =>
  foldersAround().find((folder) => existsSync(connectionFile(name, folder)));
