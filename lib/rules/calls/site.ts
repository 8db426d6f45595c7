import { posix } from "node:path";
import { canBeWorkspace, toPosix } from "@/lib/rules/workspace";
import { HOLE, isResolved } from "./part";

export type Surroundings = {
  workspace?: string;
  cwd?: string;
  /** This install's address and data folder. */
  holdpoint?: { url?: string; dataFolder?: string };
};

/** Where a call happens, with every folder absolute. */
export type Site = {
  workspace: string | undefined;
  cwd: string;
  home: string;
  holdpoint: NonNullable<Surroundings["holdpoint"]>;
};

/** For an agent that names no folder: its relative paths are taken to be its own. */
const UNNAMED_WORKSPACE = "/(workspace)";

export const hasNamedWorkspace = ({ workspace }: Site) => workspace !== undefined && workspace !== UNNAMED_WORKSPACE;

const MAX_PATH_LENGTH = 1_024;

export function siteOf({ workspace, cwd, holdpoint = {} }: Surroundings): Site {
  const named = [workspace, cwd].find((folder) => folder && canBeWorkspace(folder));
  const elsewhere = cwd && /^([/~]|[a-z]:)/i.test(cwd);
  const root = named ? posix.resolve(toPosix(named)) : elsewhere ? undefined : UNNAMED_WORKSPACE;
  const home = /^(\/[a-z]:)?\/((home|Users)\/[^/]+|root)(?=\/|$)/.exec(root ?? toPosix(cwd ?? ""))?.[0] ?? "/home/~";
  return { workspace: root, home, holdpoint, cwd: locate(cwd ?? ".", root ?? "/", home) };
}

/** An absolute path, or one that still holds a HOLE. */
export function locate(path: string, cwd: string, home: string): string {
  if (path.length > MAX_PATH_LENGTH) return `${HOLE}${path.slice(0, 80)}…`;
  if (!isResolved(path)) return path;
  const expanded = toPosix(path)
    .replace(/^~(?=\/|$)/, home)
    .replace(/^~([^/]+)/, "/home/$1");
  if (!expanded.startsWith("/") && !isResolved(cwd)) return `${HOLE}${expanded}`;
  return posix.resolve(isResolved(cwd) ? cwd : "/", expanded);
}

export const isWithin = (path: string, folder: string) =>
  path === folder || path.startsWith(folder === "/" ? "/" : `${folder}/`);

export const TEMP_FOLDER =
  /^(\/private)?(\/tmp|\/var\/tmp|\/dev\/shm|\/var\/folders\/[^/]+\/[^/]+\/T|\/[a-z]:\/Users\/[^/]+\/AppData\/Local\/Temp)(?=\/|$)/;

export function placeOf(path: string, site: Site): "workspace" | "temp" | "outside" | "unresolved" {
  if (!isResolved(path)) return "unresolved";
  if (site.workspace && isWithin(path, site.workspace)) return "workspace";
  return TEMP_FOLDER.test(path) ? "temp" : "outside";
}

/** A path as a card names it. */
export function shortPath(path: string, site: Site): string {
  if (path === site.workspace) return "the workspace";
  if (site.workspace && isWithin(path, site.workspace)) return path.slice(site.workspace.length + 1);
  return (isWithin(path, site.home) ? `~${path.slice(site.home.length)}` : path).replaceAll(HOLE, "");
}
