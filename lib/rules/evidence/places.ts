import { isWithin, locate, type Site } from "@/lib/rules/calls/site";

const DRIVE = /^\/[a-z]:/;

/** An absolute path. On Windows, "D:\\app", Git Bash's "/d/app" and WSL's "/mnt/d/app" all become "/d:/app". */
export function absolutePath(path: string, cwd: string, { workspace = "", home }: Site): string {
  if (!DRIVE.test(workspace)) return locate(path, cwd, home);
  const found = locate(path.replaceAll("\\", "/"), cwd, home).replace(/^(?:\/mnt)?\/([a-z])(?=\/|$)/, "/$1:");
  return isWithin(found.toLowerCase(), workspace.toLowerCase()) ? workspace + found.slice(workspace.length) : found;
}

/** Relative to the workspace, unless it lies outside. */
export function shownPath(path: string, { workspace, home }: Site): string {
  if (workspace && isWithin(path, workspace)) return path.slice(workspace.length + 1) || ".";
  // This stands for a home folder that is not known.
  if (home.endsWith("~") && isWithin(path, home)) return `~${path.slice(home.length)}`;
  return DRIVE.test(path) ? `${path[1]?.toUpperCase()}${path.slice(2)}` : path;
}
