// A workspace is the folder in which its run started, and the checkouts of the repository around that folder.
import type { Checkout, RunDetails } from "@/lib/contract/runs";
import { isWithin, siteOf } from "./calls/site";
import { canBeWorkspace } from "./workspace";

type Start = Pick<RunDetails, "workspace" | "checkout">;

const holdsStart = ({ root }: Checkout, workspace: string) => {
  const { checkouts, workspace: start = "" } = siteOf({ workspace, checkouts: [root] });
  return checkouts.some((top) => isWithin(start, top));
};

/** Both are set once and together, so a repository that appears around the workspace later widens nothing. */
export function fixedStart(stored: Start, { workspace, checkout }: Start): Start {
  if (stored.workspace) return { workspace: stored.workspace, checkout: stored.checkout };
  if (!workspace || !canBeWorkspace(workspace)) return {};
  if (!checkout || !holdsStart(checkout, workspace)) return { workspace };
  return { workspace, checkout: { git_dir: checkout.git_dir, root: checkout.root } };
}

/** The checkouts for one call. The worktrees that it names count only if they are of the repository that the run began in. */
export function checkoutsFor({ workspace, checkout }: Start, seen?: Checkout): string[] | undefined {
  if (!checkout) return undefined;
  const worktrees = seen?.git_dir === checkout.git_dir ? (seen.worktrees ?? []) : [];
  const folders = [...new Set([checkout.root, ...worktrees])];
  return folders.every((folder) => folder === workspace) ? undefined : folders;
}
