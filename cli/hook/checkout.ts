// Finds the repository around the agent from the files in which git records it. Starting git for every call would be slow,
// and would heed settings that the agent can write.
import { closeSync, constants, existsSync, lstatSync, openSync, readdirSync, readSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { MAX_FOLDER_LENGTH, MAX_WORKTREES } from "@/lib/contract/limits";
import { hasCode } from "@/sdk/errors";
import type { Checkout } from "@/sdk/types";
import type { Session } from "./session";
import { isInside } from "./tree/inside";

function orNothing<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const real = (path: string) => orNothing(() => realpathSync.native(path));
const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

const scratch = Buffer.allocUnsafe(8_192);

/** A pipe in the file's place must not make the hook wait, since a harness runs the call when its hook times out. */
function startOf(file: string): string {
  if (!entryAt(file)?.isFile()) return "";
  const handle = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return scratch.toString("utf8", 0, readSync(handle, scratch)).trim();
  } finally {
    closeSync(handle);
  }
}

/** Where the `.git` file of a folder points. */
function gitFolderNamedIn(folder: string): string | undefined {
  const target = /^gitdir: (.+)$/.exec(startOf(join(folder, ".git")))?.[1];
  return target && real(resolve(folder, target));
}

/** The folder that an entry in git's list of worktrees names, if that folder points back to the entry. */
function linkedWorktree(entry: string): string | undefined {
  const listed = startOf(join(entry, "gitdir"));
  const folder = listed && real(dirname(resolve(entry, listed)));
  return folder && gitFolderNamedIn(folder) === entry ? folder : undefined;
}

function mainWorktree(gitFolder: string): string | undefined {
  const settings = startOf(join(gitFolder, "config"));
  if (basename(gitFolder) === ".git") return /^\s*bare\s*=\s*true/m.test(settings) ? undefined : dirname(gitFolder);
  // A submodule's git folder lies elsewhere, and names its worktree in a setting.
  const named = /^\s*worktree = (.+)$/m.exec(settings)?.[1];
  const folder = named && real(resolve(gitFolder, named));
  return folder && gitFolderNamedIn(folder) === gitFolder ? folder : undefined;
}

/** The git folder that all worktrees share, if this folder is the top of one. */
function sharedGitFolder(top: string): string | undefined {
  const own = entryAt(join(top, ".git"))?.isDirectory() ? join(top, ".git") : gitFolderNamedIn(top);
  if (!own || !existsSync(join(own, "HEAD"))) return undefined;
  if (mainWorktree(own) === top) return own;
  return basename(dirname(own)) === "worktrees" && linkedWorktree(own) === top ? dirname(dirname(own)) : undefined;
}

function topAbove(folder: string): string | undefined {
  if (entryAt(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : topAbove(dirname(folder));
}

function readCheckout(start: string, home: string): Checkout | undefined {
  const realStart = real(start);
  const top = realStart && topAbove(realStart);
  const gitFolder = top && sharedGitFolder(top);
  if (!realStart || !top || !gitFolder) return undefined;
  const canCount = (folder: string | undefined): folder is string =>
    folder !== undefined && folder.length <= MAX_FOLDER_LENGTH && !isInside(home, folder);
  // The agent's paths go through the same links as the folder that it started in.
  const root = resolve(start, relative(realStart, top));
  if (!canCount(top) || real(root) !== top || Math.max(root.length, gitFolder.length) > MAX_FOLDER_LENGTH)
    return undefined;

  const list = join(gitFolder, "worktrees");
  const entries = entryAt(list)?.isDirectory() ? readdirSync(list).slice(0, MAX_WORKTREES - 2) : [];
  const linked = entries.map((name) => orNothing(() => linkedWorktree(join(list, name))));
  const worktrees = [...new Set([top, mainWorktree(gitFolder), ...linked])].filter(canCount);
  return { git_dir: gitFolder, root, worktrees };
}

/** Nothing outside a repository or in any doubt, and then the workspace is only the starting folder. */
export function findCheckout(start: string | undefined, home = homedir()): Checkout | undefined {
  return start ? orNothing(() => readCheckout(start, real(home) ?? home)) : undefined;
}

export const checkoutOf = ({ workspace, origin }: Session) => findCheckout(workspace ?? origin.cwd);

/** An older server refuses the field, and is asked again without it. */
export function withCheckout<Reply>(session: Session, send: (checkout?: Checkout) => Promise<Reply>): Promise<Reply> {
  const checkout = checkoutOf(session);
  return send(checkout).catch((error) => {
    if (checkout && hasCode(error, "invalid") && /\bcheckout\b/.test(error.message)) return send();
    throw error;
  });
}
