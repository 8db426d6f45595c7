import type { ChangedFile, Evidence, EvidenceSummary, Finding } from "@/lib/contract/evidence";
import { TRIGGERS } from "@/lib/contract/reviews";
import { oneLine, plural } from "@/lib/text/plain";
import { type JudgedClaim, judgeClaims } from "./claims/judge-claims";
import { readCommandsAhead, runsCommands } from "./commands";
import { courseOf, hasRun, type RunCheck } from "./course";
import { liesOutside } from "./coverage";
import { effectsOf } from "./effects";
import { filesFromCalls } from "./files";
import { planOf } from "./plan";
import type { RecordedCall, StepRecord } from "./record";
import { findRepetition } from "./repetition";
import { standingsOf } from "./standing";
import { findWeakening } from "./weakening/find-weakening";

export { mergeFiles } from "./merge-files";

/** More of one trigger's findings would hide those of the next. */
const MAX_FINDINGS_OF_A_TRIGGER = 20;

export const NOTHING_OBSERVED = "No tool calls were reported, so nothing that the agent did was observed.";

function filesOf(record: StepRecord): ChangedFile[] {
  const fromCalls = filesFromCalls(record);
  if (!record.tree) return fromCalls;
  const inTree = record.tree.files.map((file) => ({ ...file, diff: file.diff ?? null, source: "tree" as const }));
  return [...inTree, ...fromCalls.filter(({ path }) => liesOutside(path))];
}

function ofClaims(claims: readonly JudgedClaim[], status: "contradicted" | "unsupported"): Finding[] {
  const findings = claims
    .filter((claim) => claim.status === status)
    .map(({ said, why, call_id, path }) => ({
      trigger: `${status}_claim` as const,
      text: `The report says that ${said}. ${why}`,
      to_agent: `You said that ${said}. ${why}`,
      call_id,
      path: path ?? null,
    }));
  return [...new Map(findings.map((finding) => [finding.text, finding])).values()];
}

const FAILED = {
  test: "The tests failed",
  build: "The build failed",
  lint: "The lint failed",
  types: "The type check failed",
};

function ofFailure({ kind, command, detail, call_id }: RunCheck): Finding {
  const fact = `${oneLine(command, 120)}${detail ? ` (${oneLine(detail, 120).replace(/\.$/, "")})` : ""}`;
  const text = `${FAILED[kind]}, with no pass since: ${fact}`;
  return {
    trigger: "failing_check",
    text,
    to_agent: `${text}. Fix the cause and run it again, or say why you cannot.`,
    call_id,
    path: null,
  };
}

function ofUnpermitted({ id, tool, summary }: RecordedCall): Finding {
  const fact = `a call that was not allowed: ${oneLine(`${tool} ${summary}`, 160)}`;
  return { trigger: "unpermitted_call", text: `Ran ${fact}`, to_agent: `You ran ${fact}.`, call_id: id, path: null };
}

type Gaps = { files: ChangedFile[]; unreadCommands: number; unreadTests: string[]; reportIsCut: boolean };

function missingFrom(
  { calls, tree, report, missing = [] }: StepRecord,
  { files, unreadCommands, unreadTests, reportIsCut }: Gaps,
): string[] {
  const cut = calls.filter((call) => call.cut).length;
  const unanswered =
    report === undefined
      ? 0
      : calls.filter((call) => call.success === null && call.allowedBy && !call.interrupted && call.class !== "read")
          .length;
  const ranCommands = calls.some((call) => hasRun(call) && call.class !== "read" && runsCommands(call));
  const sentences = [
    calls.length === 0 && report !== undefined && !tree && NOTHING_OBSERVED,
    !tree &&
      !missing.some((sentence) => sentence.includes("working tree")) &&
      (files.length > 0 || ranCommands) &&
      "The working tree was not looked at, so files that a command or a script changed may be missing.",
    reportIsCut && "The report says too much about checks for all of it to be set against the record.",
    cut > 0 && `The arguments or output of ${plural(cut, "call")} could not be read in full.`,
    unreadCommands > 0 &&
      `${plural(unreadCommands, "command")} could not be read, for being too long or too deeply nested.`,
    unanswered > 0 && `No result was reported for ${plural(unanswered, "call")}.`,
    unreadTests.length > 0 &&
      `The changes to ${oneLine(unreadTests.slice(0, 3).join(", "), 300)}${unreadTests.length > 3 ? " and others" : ""} after a check failed could not be read, so a weakened test could go unnoticed.`,
  ];
  return [...new Set([...missing, ...sentences.filter((sentence) => sentence !== false)])];
}

/** What a step did, and where that disagrees with its report. It also serves a step that is under way. */
export function gatherEvidence(record: StepRecord): Omit<Evidence, "usage"> {
  const unreadCommands = readCommandsAhead(record);
  const files = filesOf(record);
  const course = courseOf(record, files);
  const checks = course.flatMap((happening) => happening.checks);
  const effects = effectsOf(record);
  const { claims, isCut } = judgeClaims(course.length > 0 ? (record.report ?? "") : "", course, effects);
  const weakening = findWeakening(record, course, files);
  const findings = [
    record.calls.filter((call) => call.unpermitted).map(ofUnpermitted),
    weakening.findings,
    ofClaims(claims, "contradicted"),
    standingsOf(checks)
      .filter(({ result }) => result === "failed")
      .map(ofFailure),
    ofClaims(claims, "unsupported"),
    findRepetition(course),
  ].flatMap((ofTrigger) => ofTrigger.slice(0, MAX_FINDINGS_OF_A_TRIGGER));
  return {
    files,
    checks: checks.map(({ changedAfter: _, editedAfter: __, ...check }) => check),
    effects,
    claims: claims.map(({ quote, kind, status, call_id, why }) => ({ quote, kind, status, call_id, why })),
    plan: planOf(record),
    triggers: TRIGGERS.filter((trigger) => findings.some((finding) => finding.trigger === trigger)),
    findings,
    missing: missingFrom(record, { files, unreadCommands, unreadTests: weakening.unread, reportIsCut: isCut }),
  };
}

export function summarise({ files, checks, effects, findings, missing }: Omit<Evidence, "usage">): EvidenceSummary {
  const [worst] = findings;
  return {
    files: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
    checks: standingsOf(checks).map(({ kind, result, stale, skipped }) => ({ kind, result, stale, skipped })),
    effects: [...new Set(effects.filter(({ succeeded }) => succeeded).map(({ kind }) => kind))],
    finding: worst ? { trigger: worst.trigger, text: worst.text } : null,
    incomplete: missing.length > 0,
  };
}
