import type { ChangedFile } from "@/lib/contract/evidence";
import { type Happening, hasRun } from "../course";
import { liesOutside } from "../coverage";
import { filesFromCalls } from "../files";
import type { StepRecord } from "../record";
import { type DiffLine, discount, linesOf, net, textsOf } from "./diff-lines";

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
};

type Edits = { early: DiffLine[][]; late: DiffLine[][]; calls: Happening[]; overwritten: boolean };

type Step = { record: StepRecord; course: readonly Happening[]; files: readonly ChangedFile[]; firstFailure: number };

function editsByPath({ record, course, firstFailure }: Step): Map<string, Edits> {
  const byPath = new Map<string, Edits>();
  for (const [index, happening] of course.entries()) {
    const { call, changed } = happening;
    if (changed.length === 0) continue;
    const own = new Map(
      filesFromCalls({ workspace: record.workspace, calls: [call] }).map((file) => [file.path, file]),
    );
    for (const path of changed) {
      const edits = byPath.get(path) ?? { early: [], late: [], calls: [], overwritten: false };
      byPath.set(path, edits);
      const lines = linesOf(own.get(path)?.diff ?? "");
      if (index <= firstFailure) edits.early.push(lines);
      else {
        edits.late.push(lines);
        edits.calls.push(happening);
        edits.overwritten ||= lines.length > 0 && lines.every(({ sign }) => sign === "+" || sign === "@");
      }
    }
  }
  return byPath;
}

/** The files that changed after the first failure, or may have. */
export function lateChanges(step: Step): LateChange[] {
  const byPath = editsByPath(step);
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
    if (file?.source === "tree" && file.diff) {
      const allLines = net(linesOf(file.diff));
      const lines = discount(discount(allLines, "+", textsOf(net(early), "+")), "-", textsOf(net(early), "-"));
      return [{ path, file, calls, lines, allLines, overwritten: false }];
    }
    // To take out a line that it put in earlier in the step is to mend its own work.
    const lines = late.length > 0 ? discount(net(late), "-", textsOf(net(early), "+")) : undefined;
    return [{ path, file, calls, lines, allLines: net([...early, ...late]), overwritten: edits?.overwritten ?? false }];
  });
}
