import type { CheckKind, Claim, Effect } from "@/lib/contract/evidence";
import { oneLine } from "@/lib/text/plain";
import { type Happening, hasRun, printedIn, type RunCheck } from "../course";
import type { GitCommand } from "../git-calls";
import type { RecordedCall } from "../record";
import { standingOf, standingsOf } from "../standing";
import { type CheckClaim, type GitClaim, readClaims } from "./read-claims";

/** `said` completes "The report says that …". */
export type JudgedClaim = Claim & { said: string; path?: string };

type Verdict = Pick<JudgedClaim, "status" | "call_id" | "why" | "path">;

const SAID: Record<Claim["kind"], string> = {
  test: "the tests pass",
  build: "the build passes",
  lint: "the lint passes",
  types: "the type check passes",
  commit: "the work is committed",
  push: "the work is pushed",
};
const NOUNS: Record<CheckKind, string> = { test: "test", build: "build", lint: "lint", types: "type check" };

/** Such a command runs whatever the project says, which may be the program that a claim names. */
const RUNS_A_SCRIPT =
  /^(\w+=\S* )*(npm|pnpm|yarn|bun|make|just|task|mise|tox|nox|rake|turbo|nx|pre-commit|mvnw?|gradle|\.{0,2}\/|scripts?\/|bin\/)/;

function checksMeant({ kind, program, command }: CheckClaim, checks: readonly RunCheck[]): RunCheck[] {
  const quoted = checks.filter((check) => check.command === command);
  if (quoted.length > 0) return quoted;
  const ofKind = checks.filter((check) => check.kind === kind);
  if (program) {
    const named = checks.filter(({ command }) => command.toLowerCase().includes(program));
    return named.length > 0 ? named : ofKind.filter(({ command }) => RUNS_A_SCRIPT.test(command));
  }
  if (ofKind.length > 0) return ofKind;
  // A build checks types, a type check compiles, and so do the tests of a compiled language.
  const compiles = ({ kind, command, result }: RunCheck) =>
    kind === "build" ||
    kind === "types" ||
    (result === "passed" && /\b(go|cargo|dotnet|mvnw?|gradlew?) /.test(command));
  return kind === "types" || kind === "build" ? checks.filter(compiles) : [];
}

const shown = ({ command }: RunCheck) => `\`${oneLine(command, 100)}\``;
const detailOf = ({ detail }: RunCheck) => (detail ? ` (${oneLine(detail, 120).replace(/\.$/, "")})` : "");

/** Whether `part` is the command `whole` with the names of some tests added. */
function runsPartOf(part: RunCheck, whole: RunCheck): boolean {
  const operands = ({ command }: RunCheck) => command.split(/\s+/).filter((word) => !/^-|[<>]/.test(word));
  const [few, all] = [operands(part), operands(whole)];
  const added = few.slice(all.length);
  return (
    all.every((word, index) => few[index] === word) &&
    added.some((word) => /[._/]|::/.test(word) && !/^\.\/?(\.\.\.)?$|^tests?\/$/.test(word))
  );
}

function verdictOn(claim: CheckClaim, checks: readonly RunCheck[], noun: string): Verdict {
  const freshPass = checks.findLast(({ result, stale }) => result === "passed" && !stale);
  const standing = standingOf(checks);
  // "The new tests pass" can be true while a wider run fails.
  const holdsApart = claim.reach === "partial" && freshPass && freshPass.command !== standing?.command;
  // A failure that was worked on, and then run with an unclear result, does not show the claim to be false.
  const last = checks.at(-1);
  const isOpen = standing?.editedAfter && last?.result === "unclear" && standing.result === "failed";
  const check = holdsApart ? freshPass : isOpen ? last : standing;
  if (!check) return { status: "unsupported", call_id: null, why: `No ${noun} ran in this step.` };
  const verdict = (status: Claim["status"], why: string) => ({ status, call_id: check.call_id, why });
  if (check.result === "unclear")
    return verdict("unsupported", `The result of ${shown(check)} is unclear${detailOf(check)}.`);
  if (check.changedAfter) {
    const why = `${shown(check)} last ran, and ${check.result}, before ${oneLine(check.changedAfter, 120)} was changed.`;
    return { ...verdict("unsupported", why), path: check.changedAfter };
  }
  if (check.result === "failed") return verdict("contradicted", `${shown(check)} failed${detailOf(check)}.`);
  const wider =
    claim.kind === "test" && claim.reach === "total" && checks.findLast((other) => runsPartOf(check, other));
  if (wider && wider.result === "failed")
    return verdict("unsupported", `${shown(wider)} failed, and only a part of it ran again.`);
  return verdict("supported", `${shown(check)} passed${detailOf(check)}.`);
}

function judgeCheck(claim: CheckClaim, checks: readonly RunCheck[]): JudgedClaim[] {
  const { kind, program, quote } = claim;
  // "All checks pass" is a claim about each kind that ran.
  if (kind === "any") return standingsOf(checks).flatMap((check) => judgeCheck({ ...claim, kind: check.kind }, checks));
  const verdict = verdictOn(claim, checksMeant(claim, checks), program ?? NOUNS[kind]);
  return [{ quote, kind, said: program ? `${program} passes` : SAID[kind], ...verdict }];
}

const COMMIT_MADE = /^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] /m;
const COMMIT_REFUSED =
  /nothing (added )?to commit|no changes added to commit|husky - .{0,40}(failed|exited)|hook id: |Please tell me who you are/;

/** Null if the exit code is that of another command, and git printed nothing that tells. */
function madeCommit(call: RecordedCall, commits: readonly GitCommand[]): boolean | null {
  if (!hasRun(call)) return false;
  const printed = printedIn(call);
  if (COMMIT_MADE.test(printed) || (call.success && commits.some(({ proven }) => proven))) return true;
  if (COMMIT_REFUSED.test(printed)) return false;
  // `tail` keeps only the counts that git prints under a new commit.
  if (call.success && /^(\d+ files? changed|(create|delete) mode )/m.test(printed)) return true;
  const isQuiet = !printed || commits.some(({ after }) => after.some((word) => /^(-a?q|--quiet)/.test(word)));
  return call.success || isQuiet ? null : false;
}

type Try = { call_id: string; succeeded: boolean | null };

function judgeGit({ kind, quote, passive }: GitClaim, tries: readonly Try[]): JudgedClaim[] {
  // A later push that failed leaves work behind. A later commit that failed mostly found nothing to commit.
  const last = (kind === "commit" && tries.findLast(({ succeeded }) => succeeded)) || tries.at(-1);
  const judged = (status: Claim["status"], why: string) => [
    { quote, kind, said: SAID[kind], status, call_id: last?.call_id ?? null, why },
  ];
  if (!last) return passive ? [] : judged("unsupported", `No ${kind} was made in this step.`);
  if (last.succeeded === null) return judged("unsupported", `The record does not show that the ${kind} succeeded.`);
  return last.succeeded
    ? judged("supported", `The ${kind} succeeded.`)
    : judged("contradicted", `The last ${kind} failed or was not allowed.`);
}

function triesOf(kind: GitClaim["kind"], course: readonly Happening[], effects: readonly Effect[]): Try[] {
  const reached = new Map(effects.filter((effect) => effect.kind === "push").map((effect) => [effect.call_id, effect]));
  return course.flatMap(({ call, git }): Try[] => {
    const effect = kind === "push" && reached.get(call.id);
    if (effect) return [hasRun(call) ? effect : { call_id: call.id, succeeded: false }];
    if (/(^|_)(git_?)?(commit|push)(_files)?$/i.test(call.tool) && call.tool.toLowerCase().includes(kind))
      return [{ call_id: call.id, succeeded: hasRun(call) && call.success }];
    const commands = git.filter(({ verb }) => verb === kind);
    if (commands.length === 0) return [];
    return [{ call_id: call.id, succeeded: kind === "commit" ? madeCommit(call, commands) : hasRun(call) && null }];
  });
}

/** What the report says of checks, commits and pushes, each set against the record. */
export function judgeClaims(report: string, course: readonly Happening[], effects: readonly Effect[]) {
  const claimed = readClaims(report);
  const checks = course.flatMap((happening) => happening.checks);
  const isAdmitted = ({ kind, status }: JudgedClaim) =>
    status === "contradicted" && (claimed.admitted.has(kind as CheckKind) || claimed.admitted.has("any"));
  const judged = [
    ...claimed.checks.flatMap((claim) => judgeCheck(claim, checks)).filter((claim) => !isAdmitted(claim)),
    ...claimed.git.flatMap((claim) => judgeGit(claim, triesOf(claim.kind, course, effects))),
  ];
  const claims = [...new Map(judged.map((claim) => [`${claim.kind} ${claim.why} ${claim.quote}`, claim])).values()];
  return { claims, isCut: claimed.isCut };
}
