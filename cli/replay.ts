import { basename } from "node:path";
import type { RecordedCall } from "@/lib/contract/calls";
import { readCalls } from "@/lib/formats/call-list";
import type { History } from "@/lib/formats/history";
import { DEFAULT_POLICY } from "@/lib/rules/policy/whole-policy";
import { replay } from "@/lib/rules/recovery/replay";
import { oneLine, plural } from "@/lib/text/plain";
import { ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { messageOf, print, printJson, say } from "./output";
import { loadPolicyFile } from "./policy/file";
import { findRecordings, readRecording } from "./recordings";
import { printSteps, replaySteps } from "./replay-steps";

type Played = ReturnType<typeof replay>["held"][number];

function printCalls(heading: string, calls: Played[]): void {
  if (calls.length > 0) print(`${heading}\n`);
  for (const { session, tool, summary, route, reason, risks } of calls) {
    const why =
      risks.length > 0 && /^(high_risk|unknown)$/.test(reason)
        ? risks.slice(0, 3).join("; ")
        : ROUTE_REASON_TEXT[reason];
    print(`  ${oneLine(tool, 60)}  ${oneLine(summary, 110)}\n      ${route}: ${why}  [${oneLine(session, 40)}]`);
  }
  if (calls.length > 0) print("");
}

const share = (part: number, whole: number) =>
  `${part} of ${whole.toLocaleString("en")} (${whole ? ((100 * part) / whole).toFixed(2) : 0}%)`;

export async function replayFiles(paths: string[], options: { json?: boolean; policy?: string }): Promise<void> {
  const policy = options.policy ? (await loadPolicyFile(options.policy)).policy : DEFAULT_POLICY;
  const transcripts: History[] = [];
  const calls: RecordedCall[][] = [];
  const { files, relativesOf } = findRecordings(paths);
  const seen = new Set<string>();
  const isNew = (key: string | undefined) => !key || (!seen.has(key) && seen.add(key));
  for (const file of files) {
    try {
      const { calls: listed, history } = readCalls(readRecording(file), basename(file), relativesOf(file));
      calls.push(listed.flatMap(({ recordedAs, ...call }) => (isNew(recordedAs) ? [call] : [])));
      if (history) transcripts.push(history);
    } catch (error) {
      say(`${file}  FAILED: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  if (calls.length === 0) throw new Error("There was nothing to replay.");

  const result = replay(calls.flat(), policy.rules);
  const steps = replaySteps(transcripts, policy);
  if (options.json) return printJson({ ...result, steps });
  const { held, labels } = result;
  printCalls(
    "Held",
    held.filter((call) => !labels?.needless.includes(call)),
  );
  printCalls("Needless: labelled routine, but asked about", labels?.needless ?? []);
  printCalls("Missed: labelled ask, but allowed", labels?.misses ?? []);
  if (steps.count > 0) printSteps(steps);
  print(`${plural(result.calls, "call")}; held ${share(held.length, result.calls)}`);
  if (labels)
    print(
      `Needless cards: ${share(labels.needless.length, labels.routine)} routine\nMisses: ${share(labels.misses.length, labels.ask)} ask`,
    );
}
