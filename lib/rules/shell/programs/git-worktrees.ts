import { posix } from "node:path";
import { writing } from "@/lib/rules/calls/file-access";
import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { holdsSettings } from "@/lib/rules/calls/sensitive";
import { isWithin, placeOf, type Site, shortPath, workspaceFolders } from "@/lib/rules/calls/site";
import { canBeCheckout } from "@/lib/rules/workspace";
import type { Invocation } from "../invocation";

/** Beside the repository or one of its worktrees, and not where other programs look for settings. */
function isUsualPlace(path: string, site: Site): boolean {
  return workspaceFolders(site).some((folder) => {
    const parent = posix.dirname(folder);
    const way = path.slice(parent.length).replace(/\/\.worktrees?(?=\/)/, "/worktrees");
    const isSystem = parent !== site.home && !canBeCheckout(parent);
    return isWithin(path, parent) && !isSystem && !holdsSettings(`/beside${way}`, site);
  });
}

function isInOwnRepository({ frame: { state }, site }: Invocation): boolean {
  const isRedirected = [...state.assigned].some((name) => /^GIT_(DIR|COMMON_DIR|WORK_TREE)$/.test(name));
  return !isRedirected && state.cwds.every((cwd) => placeOf(cwd, site) === "workspace");
}

/** Git fills only a new or empty folder, so nothing is lost. That folder then joins the workspace. */
function placeWorktree(cmd: Invocation, folder = HOLE): void {
  const { site } = cmd;
  const paths = cmd.paths(folder);
  for (const path of paths) {
    const part = writing(path, site, true);
    const joins = isInOwnRepository(cmd) && isResolved(path) && !/[*?]/.test(path) && canBeCheckout(path);
    const worktree = joins && paths.length === 1 ? path : undefined;
    if (part.hazard !== "outside") cmd.add({ ...part, worktree });
    else if (joins && isUsualPlace(path, site)) cmd.add({ class: "change", path, worktree });
    else {
      const sentence = `Puts a worktree outside the workspace, in ${shortPath(path, site)}`;
      cmd.add({ ...part, sentence, worktree });
    }
  }
}

export function addWorktree(cmd: Invocation): void {
  const options = cmd.options("-b -B --reason");
  if (options.has("-h --help")) cmd.read();
  else placeWorktree(cmd, options.operands[0]);
}

export function moveWorktree(cmd: Invocation): void {
  // Into a folder that exists, git moves the worktree under its own name, so where it ends up is not known.
  const [, target = HOLE] = cmd.options().operands;
  cmd.change(target);
}
