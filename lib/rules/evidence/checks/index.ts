import { CHECK_KINDS, type Check, type CheckKind } from "@/lib/contract/evidence";
import { maskLine } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";
import { type CallOutput, outputOf } from "../call-output";
import { commandsOf, printedBy, type RanCommand, runsCommands, suspectsAmong } from "../commands";
import type { RecordedCall } from "../record";
import { echoedExitCode, isSilenced, markersIn, mayHaveLostLines, neededBy } from "./exit-codes";
import { NOT_STARTED, STOPPED, TASK_FAILED } from "./formats";
import { type CheckRun, checksRunBy, kindOfTask, kindsEchoedIn } from "./runners";
import { type Run, shareOutput } from "./share-output";
import { type Sign, type Summary, signsIn, summarise, withoutPrefix } from "./summary";

type Verdict = Pick<Check, "result" | "detail" | "skipped">;

/** Each check costs a pass over the call's output. */
const MAX_CHECKS = 30;

const UNFINISHED: Record<NonNullable<CallOutput["unfinished"]>, string> = {
  refused: "It was not allowed to run.",
  interrupted: "It was interrupted.",
  background: "It was left running in the background.",
  waiting: "It has no result.",
};

const unclear = (detail: string): Verdict => ({ result: "unclear", detail });

type Found = CheckRun & { command?: RanCommand };

function findChecks(call: RecordedCall, commands: RanCommand[]): Found[] {
  const found = commands.flatMap((command) => checksRunBy(command).map((run) => ({ ...run, command })));
  if (found.length > 0) return found.slice(0, MAX_CHECKS);
  if (call.cut && call.class === "check") return [{ kind: kindOfTask(call.summary) ?? "any" }];
  if (!call.verification || (runsCommands(call) && call.class === "read")) return [];
  const command = commands.findLast(({ parts, pipe }) => !pipe?.stage && parts.some((part) => part.class !== "read"));
  return commands.length > 0 && !command ? [] : [{ kind: kindOfTask(call.tool) ?? "any", command }];
}

/** A task such as `ci` is a check of each kind that its output shows. */
function withKinds(found: Found[], signs: Sign[], named: CheckKind[]): Run[] {
  const shown = CHECK_KINDS.filter((kind) => summarise(signs.filter(({ format }) => format.kind === kind)));
  return found.flatMap(({ kind, ...run }) => {
    const kinds = kind === "any" ? [...new Set([...shown, ...named])] : [kind];
    if (run.onlyWithSummary && !kinds.some((each) => shown.includes(each))) return [];
    // `npm run check` is most often a lint, and `make check` the tests.
    const usual = /^(npm|pnpm|yarn|bun)$/.test(run.command?.name ?? "") ? "lint" : "test";
    return (kinds.length > 0 ? kinds : [usual as CheckKind]).map((each) => ({ ...run, kind: each }));
  });
}

const shows = ({ summary }: Run, ...what: Summary["says"][]) => summary !== undefined && what.includes(summary.says);

/** When a call fails and no summary tells of a failure, finds the check that it must be due to. */
function blame(runs: Run[], commands: RanCommand[], succeeded: Set<unknown>): void {
  const suspects = suspectsAmong(commands).filter((command) => !succeeded.has(command));
  const open = runs.filter(({ command }) => !command || suspects.includes(command));
  const onlyChecks = suspects.every((command) => open.some((run) => run.command === command));
  if (!onlyChecks || open.some((run) => shows(run, "failed", "problem"))) return;
  const culprit = open.find((run) => !shows(run, "passed")) ?? open.at(-1);
  if (culprit) culprit.succeeded = false;
}

type Context = { commands: RanCommand[]; output: CallOutput; stopped: boolean; notStarted?: string; cut?: boolean };

function verdictOf(
  { summary, succeeded, command, ...run }: Run,
  { commands, output, stopped, notStarted, cut }: Context,
): Verdict {
  if (output.unfinished) return unclear(UNFINISHED[output.unfinished]);
  if (run.lists) return unclear("It only listed or prepared what it would run.");
  const { says, detail, skipped } = summary ?? {};
  if (says === "failed") return { result: "failed", detail, skipped };
  if (!succeeded && stopped) return unclear(UNFINISHED.interrupted);
  if (says === "empty") return { result: "unclear", detail, skipped };
  if (notStarted && !summary && !succeeded) return unclear(`It could not start: ${notStarted}`);
  if (says === "problem" && !succeeded) return { result: "failed", detail };
  if (succeeded === false)
    return { result: "failed", detail: says === "passed" ? `${detail}, but the command failed` : undefined, skipped };
  if (command?.background && !commands.some(({ name }) => name === "wait")) return unclear(UNFINISHED.background);

  if (says === "passed") {
    const doubtful =
      command &&
      !succeeded &&
      (isSilenced(command, commands) || (summary?.inPieces && mayHaveLostLines(command, output.length ?? 0)));
    return doubtful
      ? unclear("Only a part of its output was kept, and its exit code was hidden.")
      : { result: "passed", detail, skipped };
  }
  // Python runs a file of tests without a word if nothing in it starts them.
  if (succeeded && run.kind === "test" && command?.name.startsWith("python") && output.length === 0 && !command.stdout)
    return unclear("It printed nothing, so it may have run no tests.");
  if (succeeded && says === "problem" && run.kind === "test")
    return unclear(`It exited with 0, but printed: ${detail}`);
  if (succeeded) return { result: "passed" };
  if (cut) return unclear("The call was too large to read, or was erased.");
  if (output.succeeded === false && command?.canFailCall)
    return unclear("The call failed, and its output does not say in which command.");
  return unclear("Its output has no summary, and its exit code was hidden.");
}

const known = new WeakMap<RecordedCall, { workspace?: string; checks: Omit<Check, "stale">[] }>();

/** The tests, builds, lints and type checks that a call ran, in order, and how each went. */
export function readChecks(call: RecordedCall, workspace?: string): Omit<Check, "stale">[] {
  const earlier = known.get(call);
  const checks = earlier && earlier.workspace === workspace ? earlier.checks : readAfresh(call, workspace);
  known.set(call, { workspace, checks });
  return checks;
}

function readAfresh(call: RecordedCall, workspace?: string): Omit<Check, "stale">[] {
  const commands = commandsOf(call, workspace);
  const found = findChecks(call, commands);
  if (found.length === 0) return [];

  const output = outputOf(call);
  const echoed = new Set(
    commands.flatMap((command) => printedBy(command)?.split(/\n|\\n/) ?? []).map((line) => line.trim()),
  );
  const lines = output.lines.map((line) => (echoed.has(line) ? "" : withoutPrefix(line)));
  const signs = signsIn(lines);
  const runs = withKinds(found, signs, output.succeeded ? kindsEchoedIn(lines) : []);

  const markers = markersIn(commands, output.lines);
  const needed = neededBy(markers.map(({ command }) => command));
  for (const run of runs) {
    const { command } = run;
    if (run.alwaysSucceeds || (call.cut && (command ? call.output === undefined : runsCommands(call)))) continue;
    const code = command && echoedExitCode(command, commands, output.lines);
    if (code !== undefined) run.succeeded = code === 0;
    else if (command ? needed.has(command) || (output.succeeded && command.provenBySuccess) : output.succeeded)
      run.succeeded = true;
  }
  shareOutput(runs, signs, markers);

  // A check that printed a summary has run, so whatever it needed has succeeded.
  const alone = (run: Run) => runs.every((other) => other === run || other.summary !== run.summary);
  const succeeded = neededBy(runs.flatMap((run) => (run.command && run.summary && alone(run) ? run.command : [])));
  for (const run of runs) if (run.command && succeeded.has(run.command) && !run.alwaysSucceeds) run.succeeded ??= true;
  if (output.succeeded === false) blame(runs, commands, new Set([...needed, ...succeeded]));
  if (runs.length === 1 && runs[0] && lines.some((line) => TASK_FAILED.test(line))) runs[0].succeeded ??= false;

  const stopped = lines.some((line) => STOPPED.test(line));
  const context = {
    commands,
    output,
    stopped,
    notStarted: lines.find((line) => NOT_STARTED.test(line)),
    cut: call.cut,
  };
  const failed = new Set<unknown>();
  return runs.flatMap((run) => {
    const { command, kind } = run;
    const neverRan =
      command && !(run.summary && alone(run)) && [...neededBy([command])].some((each) => failed.has(each));
    if (neverRan && !run.succeeded) return [];
    const { detail, skipped, result } = verdictOf(run, context);
    if (result === "failed") failed.add(command);
    const text = command?.text ?? (runsCommands(call) ? call.summary : `${call.tool} ${call.summary}`);
    return {
      call_id: call.id,
      command: maskLine(oneLine(text)),
      kind,
      result,
      ...(detail && { detail: maskLine(oneLine(detail)) }),
      ...(skipped && { skipped }),
    };
  });
}
