import type { ChangedFile, Check } from "@/lib/contract/evidence";
import { isFileTool } from "@/lib/rules/calls/file-tools";
import { locate, placeOf, siteOf } from "@/lib/rules/calls/site";
import { outputOf } from "./call-output";
import { readChecks } from "./checks";
import { commandsOf, runsCommands } from "./commands";
import { type FileSort, liesOutside, sortOf, sortsCoveredBy } from "./coverage";
import { pathsChangedAfterChecks, pathsChangedBy } from "./files";
import { type GitCommand, gitCommandsIn } from "./git-calls";
import { checkoutsIn, type RecordedCall, type StepRecord } from "./record";

/** `changedAfter` is a file that made it stale. `editedAfter` counts any edit, also of a file that it seems not to cover. */
export type RunCheck = Check & { changedAfter?: string; editedAfter: boolean };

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
  if (checks.length === 0 && commandsOf(call, workspace).length === 0) {
    // A command that could not be read may have hidden its exit code.
    const ifSucceeded = runsCommands(call) ? "unclear" : "passed";
    return [{ call_id: call.id, command: call.summary, kind: "test", result: call.success ? ifSucceeded : "failed" }];
  }
  const last = checks.at(-1);
  if (!last || call.success || checks.some(({ result }) => result === "failed") || printedIn(call)) return checks;
  return checks.with(-1, { ...last, result: "failed", detail: "The call failed, and no output was sent." });
}

const REWRITES_FILES =
  /^(python[\d.]*|node|tsx|perl|ruby|php|(ba|z)?sh|pwsh|xargs|find|prettier|black|.*\.(sh|py|ps1))$/;

/** The tree does not say when a file changed. If no call names it, that was not before the first script ran. */
function firstScriptIn({ calls, workspace }: StepRecord): RecordedCall | undefined {
  const isScript = (call: RecordedCall) => commandsOf(call, workspace).some(({ name }) => REWRITES_FILES.test(name));
  return calls.find((call) => hasRun(call) && call.class !== "check" && isScript(call));
}

/** The step's calls in order. `files` are those that differ at its end. */
export function courseOf(record: StepRecord, files: readonly ChangedFile[]): Happening[] {
  const { workspace } = record;
  const calls = record.calls.map((call) => ({ call, changed: pathsChangedBy(call, workspace) }));
  const differing = new Set(files.map(({ path }) => path));
  const named = new Set(calls.flatMap(({ changed }) => changed));
  const firstScript = record.tree && firstScriptIn(record);
  const changedLater = new Map<FileSort, string>();
  const site = siteOf({ workspace, checkouts: checkoutsIn(record.calls) });
  const isInWorkspace = (path: string) =>
    !liesOutside(path) || placeOf(locate(path, site.cwd, site.home), site) === "workspace";
  let editedAfter = false;

  const backwards = calls.toReversed().map(({ call, changed }) => {
    const [read, commands] = [checksIn(call, workspace), commandsOf(call, workspace)];
    // Clearing away a scratch file changes nothing that was checked.
    const tidies = commands.some(({ name }) => name === "rm");
    function noteChanges(paths: string[]) {
      for (const path of paths)
        if (isInWorkspace(path) && (!tidies || differing.has(path))) changedLater.set(sortOf(path), path);
    }

    if (read.length > 0) noteChanges(pathsChangedAfterChecks(call, workspace));
    const checks = read.map((check) => {
      const changedAfter = sortsCoveredBy(check)
        .map((sort) => changedLater.get(sort))
        .find(Boolean);
      return { ...check, stale: changedAfter !== undefined, changedAfter, editedAfter };
    });
    noteChanges(changed);
    if (call === firstScript) noteChanges([...differing].filter((path) => !named.has(path)));
    editedAfter ||= call.success === true && call.class !== "read" && isFileTool(call);
    return { call, checks, changed, git: gitCommandsIn(call, workspace), commands: commands.map(({ text }) => text) };
  });
  return backwards.reverse();
}
