import type { CheckKind } from "@/lib/contract/evidence";
import type { RanCommand } from "../commands";
import type { Marker } from "./exit-codes";
import type { CheckRun } from "./runners";
import { type Sign, type Summary, summarise } from "./summary";

// All the checks of a call share one output. This works out which summary belongs to which.

/** One check in a call. A tool that is no shell has no `command`. */
export type Run = Omit<CheckRun, "kind"> & {
  kind: CheckKind;
  command?: RanCommand;
  summary?: Summary;
  /** Whether it exited with 0, where that is known. */
  succeeded?: boolean;
};

const isWrittenBy = ({ format }: Sign, { command }: Run) => format.programs?.split(" ").includes(command?.name ?? "");

function betweenMarkers({ command }: Run, signs: Sign[], markers: Marker[]): Summary | undefined {
  const index = command?.index ?? 0;
  const from = markers.findLast((marker) => marker.command.index < index)?.at ?? -1;
  const to = markers.find((marker) => marker.command.index > index)?.at ?? Number.POSITIVE_INFINITY;
  return summarise(signs.filter(({ at }) => at > from && at < to));
}

/** A summary for each of several checks of one kind, if the output can be divided among them. */
function divide(alike: Run[], signs: Sign[], markers: Marker[]): (Summary | undefined)[] | undefined {
  const names = new Set(alike.map(({ command }) => command?.name));
  if (names.size === alike.length && signs.every((sign) => alike.some((run) => isWrittenBy(sign, run))))
    return alike.map((run) => summarise(signs.filter((sign) => isWrittenBy(sign, run))));

  const sections = alike.map(
    ({ command }) => markers.filter((marker) => marker.command.index < (command?.index ?? 0)).length,
  );
  const totals = signs.filter(({ roles }) => roles.includes("counts"));
  const oneEach = totals.length === alike.length && !signs.some(({ format }) => format.inPieces);
  const parts =
    new Set(sections).size === alike.length
      ? alike.map((run) => betweenMarkers(run, signs, markers))
      : oneEach
        ? totals.map((sign) => summarise([sign]))
        : [undefined];
  const losesFailure = summarise(signs)?.says === "failed" && !parts.some((part) => part?.says === "failed");
  return parts.every(Boolean) && !losesFailure ? parts : undefined;
}

function shareAmongAlike(alike: Run[], signs: Sign[], markers: Marker[]): void {
  const parts = alike.length > 1 ? divide(alike, signs, markers) : undefined;
  const together = summarise(signs);
  const passes = signs.filter(({ roles }) => roles.includes("counts") || roles.includes("passed")).length;
  for (const [index, run] of alike.entries()) {
    // A shared failure is not that of a check known to have succeeded, and one pass cannot speak for two checks.
    const isAnothers =
      together?.says === "failed"
        ? run.succeeded && alike.some((other) => !other.succeeded)
        : together?.says === "passed" && passes < alike.length;
    run.summary = parts ? parts[index] : isAnothers ? undefined : together;
  }
}

/** Maven and Gradle end any task with the same words, and so does Cargo a build and a lint. */
const endsAnyTask = ({ command, kind }: Run, { detail }: Summary) =>
  /^(gradle|mvn)/.test(command?.name ?? "") ? detail.startsWith("BUILD") : command?.name === "cargo" && kind === "lint";

export function shareOutput(runs: Run[], signs: Sign[], markers: Marker[]): void {
  const kinds = new Set(runs.map(({ kind }) => kind));
  for (const kind of kinds) {
    const own = signs.filter(({ format }) => format.kind === kind);
    shareAmongAlike(
      runs.filter((run) => run.kind === kind),
      own,
      markers,
    );
  }
  // Tests fail if the code does not compile, and a build if its types are wrong.
  const other = summarise(signs.filter(({ format }) => !kinds.has(format.kind)));
  const unproven = runs.filter((run) => !run.succeeded);
  const open = unproven.length > 0 ? unproven : runs.filter(({ kind, summary }) => kind === "build" || !summary);
  const first = open.find(({ summary }) => !summary || summary.says === "empty") ?? open.at(-1);
  if (!first || !other || runs.some(({ summary }) => summary?.says === "failed")) return;
  const fillsGap =
    !first.summary && (other.says === "problem" || (other.says === "passed" && endsAnyTask(first, other)));
  if (other.says === "failed" || fillsGap) first.summary = other;
}
