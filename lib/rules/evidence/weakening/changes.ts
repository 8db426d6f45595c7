import type { ChangedFile } from "@/lib/contract/evidence";
import { type Happening, hasRun } from "../course";
import { liesOutside } from "../coverage";
import { filesFromCalls } from "../files";
import type { StepRecord } from "../record";
import { type DiffLine, discount, linesOf, net, textsOf } from "./diff-lines";
import { isSettingsFile } from "./in-settings";
import { mayHoldTests } from "./test-syntax";

/** How a file changed from the step's first failure on. */
export type LateChange = {
  path: string;
  /** The file as it stands at the end of the step, if it is known to differ. */
  file?: ChangedFile;
  /** Undefined if no diff shows them. */
  lines?: DiffLine[];
  /** Every line that the step changed in it, before the failure too. */
  allLines: DiffLine[];
  /** The calls that are known to have changed it after the failure. */
  calls: Happening[];
  /** A call replaced all of it, and what it held before is not known. */
  overwritten: boolean;
  /** Some of its changes are not among the lines. */
  hasGap: boolean;
};

type Edits = { early: DiffLine[][]; late: DiffLine[][]; calls: Happening[]; overwritten: boolean; hasGap: boolean };

type Step = { record: StepRecord; course: readonly Happening[]; files: readonly ChangedFile[]; firstFailure: number };

/** All agents share one event loop. Other files have room of their own, so that they cannot crowd out tests and settings. */
const READ_CHARACTERS = { ofChecks: 500_000, ofOthers: 200_000 };

/** It gives nothing for a diff that no longer fits. */
function diffReader() {
  const room = { ...READ_CHARACTERS };
  return (path: string, diff: string): DiffLine[] | undefined => {
    const share = mayHoldTests(path) || isSettingsFile(path) ? "ofChecks" : "ofOthers";
    if (diff.length > room[share]) return undefined;
    room[share] -= diff.length;
    return linesOf(diff);
  };
}

function editsByPath({ record, course, firstFailure }: Step): Map<string, Edits> {
  const byPath = new Map<string, Edits>();
  const read = diffReader();
  for (const [index, happening] of course.entries()) {
    const { call, changed } = happening;
    if (changed.length === 0) continue;
    const own = new Map(
      filesFromCalls({ workspace: record.workspace, calls: [call] }).map((file) => [file.path, file]),
    );
    for (const path of changed) {
      const edits = byPath.get(path) ?? { early: [], late: [], calls: [], overwritten: false, hasGap: false };
      byPath.set(path, edits);
      const diff = own.get(path)?.diff;
      const lines = (diff && read(path, diff)) || [];
      if (index <= firstFailure) edits.early.push(lines);
      else {
        edits.late.push(lines);
        edits.calls.push(happening);
        edits.overwritten ||= lines.length > 0 && lines.every(({ sign }) => sign === "+" || sign === "@");
        edits.hasGap ||= lines.length === 0;
      }
    }
  }
  return byPath;
}

/** The files that changed after the first failure, or may have. */
export function lateChanges(step: Step): LateChange[] {
  const byPath = editsByPath(step);
  const read = diffReader();
  const files = new Map(step.files.map((file) => [file.path, file]));
  // The tree does not say when a file changed. If no call names it, a script did it, at a time that is not known.
  const mayHaveRunScript = step.course
    .slice(step.firstFailure + 1)
    .some(({ call }) => hasRun(call) && call.class !== "read" && call.class !== "check");

  return [...new Set([...files.keys(), ...byPath.keys()])].flatMap((path): LateChange[] => {
    const [file, edits] = [files.get(path), byPath.get(path)];
    // A tree that says what it misses may have left this file out.
    const isUnchanged = !file && !(step.record.tree && step.record.missing?.length);
    if (liesOutside(path) || isUnchanged || !(edits ? edits.calls.length > 0 : mayHaveRunScript)) return [];
    const [early, late] = [edits?.early.flat() ?? [], edits?.late.flat() ?? []];
    const calls = edits?.calls ?? [];
    const inTree = file?.source === "tree" && file.diff && read(path, file.diff);
    if (inTree) {
      const allLines = net(inTree);
      const lines = discount(discount(allLines, "+", textsOf(net(early), "+")), "-", textsOf(net(early), "-"));
      return [{ path, file, calls, lines, allLines, overwritten: false, hasGap: Boolean(file.diff_note) }];
    }
    // To take out a line that it put in earlier in the step is to mend its own work.
    const lines = late.length > 0 ? discount(net(late), "-", textsOf(net(early), "+")) : undefined;
    const { overwritten = false, hasGap = true } = edits ?? {};
    return [{ path, file, calls, lines, allLines: net([...early, ...late]), overwritten, hasGap }];
  });
}
