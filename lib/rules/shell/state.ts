import { HOLE } from "@/lib/rules/calls/part";
import { isWindows, type Site } from "@/lib/rules/calls/site";
import { windowsVariables } from "@/lib/rules/windows-paths";

/** What is known of the bytes in a pipe or a file. `paths` is a pattern that covers the file names in it. */
export type Stream = { text?: string; paths?: string; downloaded?: boolean };

/** What the shell knows at one point of a command. */
export type ShellState = {
  /** Every folder that it may be in, since a `cd` may sit in a branch. */
  cwds: string[];
  /** Where it still is if its last `cd` failed, when nothing would then stop the command. */
  folderLeft?: string;
  variables: Map<string, string>;
  /** Names that the command itself has set. */
  assigned: Set<string>;
};

const MAX_FOLDERS = 4;

/** Kept among the variables, under a name that none can have, so that it is forgotten where branches disagree. */
export const EXITS_ON_FAILURE = "(exits on failure)";

export function initialState(site: Site): ShellState {
  const known = {
    ...(isWindows(site) && Object.fromEntries(windowsVariables(site.home))),
    HOME: site.home,
    TMPDIR: "/tmp",
    CLAUDE_PROJECT_DIR: site.workspace ?? HOLE,
    RANDOM: "0",
    $: "0",
    "?": "0",
  };
  return { cwds: [site.cwd], variables: new Map(Object.entries(known)), assigned: new Set() };
}

export function copyState({ cwds, folderLeft, variables, assigned }: ShellState): ShellState {
  return { cwds, folderLeft, variables: new Map(variables), assigned: new Set(assigned) };
}

/** After a branch that may not have run, `state` keeps only what holds either way. Returns whether it lost anything. */
export function mergeState(state: ShellState, branch: ShellState): boolean {
  const cwds = [...new Set([...state.cwds, ...branch.cwds])];
  let changed = cwds.length !== state.cwds.length;
  state.cwds = cwds.length > MAX_FOLDERS ? [HOLE] : cwds;
  state.folderLeft ??= branch.folderLeft;
  for (const [name, value] of state.variables) {
    if (branch.variables.get(name) !== value) changed = state.variables.delete(name);
  }
  for (const name of branch.assigned) state.assigned.add(name);
  return changed;
}

export function assign(state: ShellState, name: string, value: string | undefined): void {
  state.assigned.add(name);
  if (value === undefined) state.variables.delete(name);
  else state.variables.set(name, value);
}
