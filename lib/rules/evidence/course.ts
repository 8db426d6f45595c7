import type { ChangedFile, Check } from "@/lib/contract/evidence";
import { outputOf } from "./call-output";
import { readChecks } from "./checks";
import { commandsOf } from "./commands";
import { type FileSort, liesOutside, sortOf, sortsCoveredBy } from "./coverage";
import { pathsChangedAfterChecks, pathsChangedBy } from "./files";
import { type GitCommand, gitCommandsIn } from "./git-calls";
import type { RecordedCall, StepRecord } from "./record";

/** `changedAfter` is a file that made it stale. */
export type RunCheck = Check & { changedAfter?: string };

/** A call with what it ran, checked and changed, which several rules ask for. */
export type Happening = {
  call: RecordedCall;
  checks: RunCheck[];
  changed: string[];
  git: GitCommand[];
  commands: string[];
};

export const hasRun = (call: RecordedCall) => call.success !== null && !call.interrupted;

export const printedIn = (call: RecordedCall) => outputOf(call).lines.join("\n");

/** A released client may send no output, and then the failure of a call that only checks is all there is to go by. */
function checksIn(call: RecordedCall, workspace: string | undefined): Omit<Check, "stale">[] {
  const checks = readChecks(call, workspace);
  if (call.class !== "check" || !hasRun(call)) return checks;
  if (checks.length === 0 && commandsOf(call, workspace).length === 0)
    return [{ call_id: call.id, command: call.summary, kind: "test", result: call.success ? "passed" : "failed" }];
  const last = checks.at(-1);
  if (!last || call.success || checks.some(({ result }) => result === "failed") || printedIn(call)) return checks;
  return checks.with(-1, { ...last, result: "failed", detail: "The call failed, and no output was sent." });
}

/** The step's calls in order. `files` are those that differ at its end. */
export function courseOf({ calls, workspace }: StepRecord, files: readonly ChangedFile[]): Happening[] {
  const differing = new Set(files.map(({ path }) => path));
  const changedLater = new Map<FileSort, string>();
  const backwards = calls.toReversed().map((call) => {
    const [read, commands] = [checksIn(call, workspace), commandsOf(call, workspace)];
    // Clearing away a scratch file changes nothing that was checked.
    const tidies = commands.some(({ name }) => name === "rm");
    function noteChanges(paths: string[]) {
      for (const path of paths)
        if (!liesOutside(path) && (!tidies || differing.has(path))) changedLater.set(sortOf(path), path);
    }

    if (read.length > 0) noteChanges(pathsChangedAfterChecks(call, workspace));
    const checks = read.map((check) => {
      const changedAfter = sortsCoveredBy(check)
        .map((sort) => changedLater.get(sort))
        .find(Boolean);
      return { ...check, stale: changedAfter !== undefined, changedAfter };
    });
    const changed = pathsChangedBy(call, workspace);
    noteChanges(changed);
    return { call, checks, changed, git: gitCommandsIn(call, workspace), commands: commands.map(({ text }) => text) };
  });
  return backwards.reverse();
}
