import { isWithin, locate, type Site } from "@/lib/rules/calls/site";
import { shownOnWindows } from "@/lib/rules/windows-paths";

/** An absolute path, which spells the workspace in one way, whatever case a call on Windows gave it. */
export function absolutePath(path: string, cwd: string, { workspace, home }: Site): string {
  const found = locate(path, cwd, home);
  return workspace && isWithin(found, workspace) ? workspace + found.slice(workspace.length) : found;
}

/** Relative to the workspace, unless it lies outside. */
export function shownPath(path: string, { workspace, home }: Site): string {
  if (workspace && isWithin(path, workspace)) return path.slice(workspace.length + 1) || ".";
  // This stands for a home folder that is not known.
  if (home.endsWith("~") && isWithin(path, home)) return `~${path.slice(home.length)}`;
  return shownOnWindows(path);
}
