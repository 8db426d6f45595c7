import type { Classing } from "@/lib/rules/calls/class-call";
import { siteOf, withWorktrees } from "@/lib/rules/calls/site";
import { commandsOf } from "./commands";
import type { RecordedCall } from "./record";

type Played = Pick<RecordedCall, "tool" | "args" | "cwd" | "checkouts"> & {
  success?: boolean | null;
  output?: unknown;
};

/** A recording has no git to ask, so it gains a worktree only from a `git worktree add` that is seen to have worked. */
export function checkoutsAfter(call: Played, classing: Classing, workspace: string | undefined): string[] | undefined {
  const adding = classing.parts.filter(({ worktree }) => worktree);
  if (!call.success || adding.length === 0) return call.checkouts;
  const unknowns = { id: "", summary: "", sameness: "", allowedBy: null, interrupted: false, unpermitted: false };
  const commands = commandsOf({ ...unknowns, ...call, success: true, class: classing.class }, workspace);
  // Behind a pipe or a semicolon, git's exit code is lost and only its words tell.
  const saysSo =
    adding.length === 1 &&
    /^Preparing worktree .*\n(.*\n){0,5}HEAD is now at /m.test(String(call.output).slice(0, 10_000));
  const proven = new Set(
    commands.flatMap(({ provenBySuccess, parts }) => (provenBySuccess ? parts.map(({ worktree }) => worktree) : [])),
  );
  const made = adding.filter(({ worktree }) => saysSo || proven.has(worktree));
  return made.length === 0 ? call.checkouts : [...withWorktrees(siteOf({ ...call, workspace }), made).checkouts];
}
