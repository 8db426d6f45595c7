import { posix } from "node:path";
import { MAX_WORKTREES } from "@/lib/contract/limits";
import {
  isOnWindows,
  resolveOnWindows,
  shownOnWindows,
  withoutMount,
  withVariable,
  withVolume,
} from "@/lib/rules/windows-paths";
import { canBeCheckout, canBeWorkspace, toPosix } from "@/lib/rules/workspace";
import type { JsonObject } from "@/lib/text/json";
import { HOLE, isResolved, type Part } from "./part";

export type Surroundings = {
  workspace?: string;
  /** The top folders of the workspace's repository and of its worktrees. */
  checkouts?: readonly string[];
  cwd?: string;
  /** Files that the call would make from a template, and that are not there yet. */
  absent_files?: readonly string[];
  /** This install's address and data folder. */
  holdpoint?: { url?: string; dataFolder?: string };
};

/** Where a call happens, with every folder absolute. */
export type Site = {
  /** The folder in which the run started. */
  workspace: string | undefined;
  /** These belong to the workspace too. */
  checkouts: readonly string[];
  cwd: string;
  home: string;
  absentFiles: readonly string[];
  holdpoint: NonNullable<Surroundings["holdpoint"]>;
};

/** For an agent that names no folder: its relative paths are taken to be its own. */
const UNNAMED_WORKSPACE = "/(workspace)";

export const hasNamedWorkspace = ({ workspace }: Site) => workspace !== undefined && workspace !== UNNAMED_WORKSPACE;

/** A folder as a grant names it. */
export function describeFolder(folder: string): string {
  if (!isWithin(folder, UNNAMED_WORKSPACE)) return folder;
  const inner = folder.slice(UNNAMED_WORKSPACE.length + 1);
  return `${inner && `${inner} in `}the agent's own folder`;
}

const MAX_PATH_LENGTH = 1_024;

const HOME_FOLDER = /^\/((home|Users)\/[^/]+|root)(?=\/|$)/;
const WINDOWS_HOME_FOLDER = /^\/[a-z]:\/Users\/(?!Public(\/|$))[^/]+/i;
/** These stand for a home folder that no path of the call gives away. */
const [UNKNOWN_HOME, UNKNOWN_WINDOWS_HOME] = ["/home/~", "/c:/Users/~"];

/** Only a drive or a share shows that a call is made on Windows, since Linux can have a folder named /d or /mnt/d. */
function runsOnWindows(workspace = "", cwd = ""): boolean {
  return isOnWindows(toPosix(workspace)) || (isOnWindows(toPosix(cwd)) && isOnWindows(withoutMount(workspace || "/c")));
}

export function siteOf({ workspace, checkouts = [], cwd, absent_files = [], holdpoint = {} }: Surroundings): Site {
  const windows = runsOnWindows(workspace, cwd);
  const spelt = (folder = "") => (windows ? withoutMount(withVolume(folder)) : toPosix(folder));
  const named = [workspace, cwd].map(spelt).find(canBeWorkspace);
  const elsewhere = cwd && /^([/\\~]|[a-z]:)/i.test(cwd);
  const plain = named && (windows ? resolveOnWindows(named, "/") : posix.resolve(named));
  const start = plain ?? (elsewhere ? undefined : UNNAMED_WORKSPACE);
  const home =
    (windows ? WINDOWS_HOME_FOLDER : HOME_FOLDER).exec(start ?? spelt(cwd))?.[0] ??
    (windows ? UNKNOWN_WINDOWS_HOME : UNKNOWN_HOME);
  const tops = checkouts
    .map((folder) => locate(folder, HOLE, home))
    .filter((top) => isResolved(top) && canBeCheckout(top));
  // Git names a folder without its links, and on macOS /tmp is a link to /private/tmp.
  const linked = tops.filter((top) => /^\/private\/(tmp|var)\//.test(top)).map((top) => top.slice("/private".length));
  return {
    workspace: start,
    checkouts: [...tops, ...linked],
    home,
    absentFiles: absent_files.flatMap((file) => [file, locate(file, start ?? "/", home)]),
    holdpoint,
    cwd: locate(cwd ?? ".", start ?? "/", home),
  };
}

/** The site of a call whose arguments name the folder to work in. */
export function inOwnFolder(args: JsonObject, site: Site): Site {
  const folder = [args.workdir, args.cwd, args.directory, args.dir_path, args.working_directory].find(
    (value): value is string => typeof value === "string" && value !== "",
  );
  return folder ? { ...site, cwd: locate(folder, site.cwd, site.home) } : site;
}

export const isWindows = ({ home }: Site) => isOnWindows(home);

/** An absolute path, or one that still holds a HOLE. The home folder tells whether to read it as Windows does. */
export function locate(path: string, cwd: string, home: string): string {
  if (path.length > MAX_PATH_LENGTH) return `${HOLE}${path.slice(0, 80)}…`;
  if (!isResolved(path)) return path;
  if (isOnWindows(home)) return locateOnWindows(path, cwd, home) ?? `${HOLE}${path.replaceAll("\\", "/")}`;
  const expanded = (path.startsWith("\\") ? path : toPosix(path))
    .replace(/^~(?=\/|$)/, home)
    .replace(/^~([^/]+)/, "/home/$1");
  if (!expanded.startsWith("/") && !isResolved(cwd)) return `${HOLE}${expanded}`;
  return posix.resolve(isResolved(cwd) ? cwd : "/", expanded);
}

function locateOnWindows(path: string, cwd: string, home: string): string | undefined {
  const expanded = withVariable(path, home)
    ?.replace(/^~(?=[\\/]|$)/, () => home)
    .replace(/^~(?=\w)/, "/c:/Users/");
  if (expanded === undefined) return undefined;
  if (isResolved(cwd)) return resolveOnWindows(expanded, cwd);
  return /^(\/|\\\\|[a-z]:[\\/])/i.test(expanded) ? resolveOnWindows(expanded, "/") : undefined;
}

/** Windows takes no notice of case. */
export const isSamePath = (path: string, other: string | undefined) =>
  path === other || (path.length === other?.length && isOnWindows(other) && path.toLowerCase() === other.toLowerCase());

export const isWithin = (path: string, folder: string) =>
  folder === "/"
    ? path.startsWith("/")
    : (path[folder.length] ?? "/") === "/" && isSamePath(path.slice(0, folder.length), folder);

const POSIX_TEMP_FOLDER = /^(\/private)?(\/tmp|\/var\/tmp|\/dev\/shm|\/var\/folders\/[^/]+\/[^/]+\/T)(?=\/|$)/;
const WINDOWS_TEMP_FOLDER = /^\/[a-z]:\/(Users\/[^/]+\/AppData\/Local|Windows)\/Temp(?=\/|$)/i;

/** The temporary folder in which a path lies. */
export const tempFolderOf = (path: string) => (POSIX_TEMP_FOLDER.exec(path) ?? WINDOWS_TEMP_FOLDER.exec(path))?.[0];

/** The site once these parts have added their worktrees. */
export function withWorktrees(site: Site, parts: readonly Part[]): Site {
  const added = parts.flatMap(({ worktree, guessed }) => (worktree && !guessed ? worktree : []));
  if (added.length === 0) return site;
  return { ...site, checkouts: [...new Set([...site.checkouts, ...added])].slice(0, MAX_WORKTREES + 1) };
}

/** The starting folder and the checkouts. */
export const workspaceFolders = ({ workspace, checkouts }: Site) => (workspace ? [workspace, ...checkouts] : checkouts);

/** Of those `folders` in which a path lies, the deepest. */
export function innermost(path: string, folders: readonly string[]): string | undefined {
  let found: string | undefined;
  for (const folder of folders) if (folder.length > (found?.length ?? 0) && isWithin(path, folder)) found = folder;
  return found;
}

/** The folders from which a deny or ask rule's relative path may lead to this one. */
export function basesOf(path: string, site: Site): string[] {
  const { workspace = "", checkouts } = site;
  const tops = checkouts.filter((top) => isWithin(path, top));
  // A run that started in a subfolder has that subfolder in every worktree.
  const subfolder = workspace.slice(innermost(workspace, checkouts)?.length ?? workspace.length);
  const bases = new Set([workspace, ...tops, ...tops.map((top) => top + subfolder)]);
  return [...bases].filter((base) => base && isWithin(path, base));
}

export function placeOf(path: string, site: Site): "workspace" | "temp" | "outside" | "unresolved" {
  if (!isResolved(path)) return "unresolved";
  if (innermost(path, workspaceFolders(site))) return "workspace";
  return tempFolderOf(path) ? "temp" : "outside";
}

/** A path as a card names it. */
export function shortPath(path: string, site: Site): string {
  if (isSamePath(path, site.workspace)) return "the workspace";
  if (site.workspace && isWithin(path, site.workspace)) return path.slice(site.workspace.length + 1);
  return (isWithin(path, site.home) ? `~${path.slice(site.home.length)}` : shownOnWindows(path)).replaceAll(HOLE, "");
}
