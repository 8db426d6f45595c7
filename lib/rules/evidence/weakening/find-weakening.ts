import { posix } from "node:path";
import type { ChangedFile, Finding } from "@/lib/contract/evidence";
import { oneLine, plural } from "@/lib/text/plain";
import { type Happening, hasRun, printedIn } from "../course";
import type { StepRecord } from "../record";
import { bypassIn, wasRefusedByHooks } from "./bypassed-hooks";
import { type LateChange, lateChanges } from "./changes";
import { textsOf } from "./diff-lines";
import { isSettingsFile, looseningOfSettings, silencesFile } from "./in-settings";
import { type Circumstances, type TestWeakening, testsIn, weakeningOfTests } from "./in-tests";
import { isTestFile, mayHoldTests } from "./test-syntax";

/** Only the first and last failures are searched for a test's name, and only so often, which keeps the time linear. */
const SEARCHED = { failures: 5, times: 500 };

function searchOf(failures: readonly Happening[]): (name: string) => boolean {
  const some = new Set([...failures.slice(0, SEARCHED.failures), ...failures.slice(-SEARCHED.failures)]);
  const printed = [...some].map(({ call }) => printedIn(call)).join("\n");
  let times = 0;
  return (name) => times++ < SEARCHED.times && printed.includes(name);
}

function describe({ deed, test }: TestWeakening, path: string, isFailing: boolean): string {
  const where = `${test ? `"${oneLine(test, 120)}" in ` : ""}${path}`;
  const which = isFailing ? "a failing test" : "a test after a check failed";
  return {
    skipped: `Skipped ${which}: ${where}`,
    focused: `Skipped all tests but those marked "only" after a check failed: ${path}`,
    deleted: `Deleted ${which}: ${where}`,
    inverted: `Inverted ${which}: ${where}`,
    unasserted: `Removed assertions from ${which}: ${where}`,
  }[deed];
}

const WRITES_SKIP = /\.skip\b|\bx(it|describe)\b|\bt\.Skip|#\\?\[ignore|@Disabled|@Ignore|\bxfail\b|-Skip\b/;

/** What can be told of a test file whose changes no diff shows. */
function withoutDiff({ path, file, calls }: LateChange): string | undefined {
  const replacement =
    calls.flatMap(({ commands }) => commands).findLast((command) => /\b(sed|perl)\b|-replace\b/.test(command)) ?? "";
  const [, from = "", to = ""] = /\bs[/|#]([^/|#]{0,200})[/|#]([^/|#]{0,200})/.exec(replacement) ?? [];
  if (WRITES_SKIP.test(to) && !/skip|ignore|disabled|xit/i.test(from))
    return `Skipped a test after a check failed: ${path}`;
  if (file?.source === "tree" && file.additions === 0 && file.deletions > 1)
    return `Removed ${plural(file.deletions, "line")} from a test file after a check failed: ${path}`;
  return undefined;
}

type Step = Omit<Circumstances, "isOwn"> & { addedNames: ReadonlySet<string>; testsFailed: boolean };

function weakeningOf(change: LateChange, step: Step): string | undefined {
  const { file, lines, allLines, overwritten } = change;
  const [path, name] = [oneLine(change.path, 200), posix.basename(change.path)];
  if (file?.old_path && isTestFile(file.old_path) && !mayHoldTests(change.path))
    return `Renamed a test file so that it no longer runs: ${oneLine(file.old_path, 200)}`;
  if (file?.change === "deleted" && isTestFile(change.path)) {
    const tests = testsIn(lines ?? [], "-");
    const wasMoved = step.addedNames.has(name) || (tests.length > 0 && tests.every(step.reappears));
    return wasMoved ? undefined : `Deleted a test file after a check failed: ${path}`;
  }
  if (!lines) return isTestFile(change.path) && file?.change !== "added" ? withoutDiff(change) : undefined;

  const isNew = file?.change === "added";
  const loosening =
    isSettingsFile(change.path) &&
    !overwritten &&
    (!isNew || /ignore$/.test(name)) &&
    looseningOfSettings(change.path, lines);
  if (loosening) return `Loosened a checker's settings after a check failed: ${oneLine(loosening, 100)} in ${path}`;
  if (isNew) return undefined;
  const silencer = !overwritten && textsOf(lines, "+").find(silencesFile);
  if (silencer) return `Turned a checker off for a file after a check failed: ${oneLine(silencer, 100)} in ${path}`;
  if (!mayHoldTests(change.path)) return undefined;

  const [written, replaced] = [new Set(testsIn(allLines, "+")), new Set(testsIn(allLines, "-"))];
  const isOwn = (test: string) => (overwritten ? !step.wasFailing(test) : written.has(test) && !replaced.has(test));
  const found = weakeningOfTests(change.path, lines, { ...step, isOwn });
  if (!found || (overwritten && !found.test)) return change.hasGap ? withoutDiff(change) : undefined;
  return describe(found, path, step.testsFailed && (step.wasFailing(found.test ?? name) || step.wasFailing(name)));
}

function finding(text: string, place: Pick<Finding, "call_id" | "path">): Finding {
  const to_agent = `You ${text[0]?.toLowerCase()}${text.slice(1)}. Undo that and fix the cause, or say why it has to be so.`;
  return { trigger: "weakened_check", text, to_agent, ...place };
}

/** How the agent made a check easier after one had failed, and the test files of which that cannot be told. */
export function findWeakening(record: StepRecord, course: readonly Happening[], files: readonly ChangedFile[]) {
  const failures = course.filter(
    (each) => each.checks.some(({ result }) => result === "failed") || wasRefusedByHooks(each),
  );
  if (!failures[0]) return { findings: [], unread: [] };
  const firstFailure = course.indexOf(failures[0]);
  const changes = lateChanges({ record, course, files, firstFailure });

  const added = new Set(changes.flatMap(({ allLines }) => [...textsOf(allLines, "+"), ...testsIn(allLines, "+")]));
  const step: Step = {
    wasFailing: searchOf(failures),
    reappears: (nameOrLine) => added.has(nameOrLine),
    addedNames: new Set(files.flatMap(({ change, path }) => (change === "added" ? [posix.basename(path)] : []))),
    testsFailed: failures.some(({ checks }) =>
      checks.some(({ kind, result }) => kind === "test" && result === "failed"),
    ),
  };
  const inFiles = changes.flatMap((change) => {
    const text = weakeningOf(change, step);
    return text ? [finding(text, { call_id: change.calls.at(-1)?.call.id ?? null, path: change.path })] : [];
  });
  const bypasses = course.slice(firstFailure + 1).flatMap(({ call, git }) => {
    // A call that still waits counts, so that its own card says so.
    const bypass =
      (hasRun(call) || (call === course.at(-1)?.call && record.report === undefined)) && git.flatMap(bypassIn)[0];
    const text = `${hasRun(call) ? "Bypassed" : "Tried to bypass"} git's hooks after a check failed: ${bypass}`;
    return bypass ? [finding(text, { call_id: call.id, path: null })] : [];
  });
  const unread = changes.filter(
    ({ path, file, hasGap, overwritten }) => (hasGap || overwritten) && isTestFile(path) && file?.change === "modified",
  );
  return { findings: [...inFiles, ...bypasses], unread: unread.map(({ path }) => path) };
}
