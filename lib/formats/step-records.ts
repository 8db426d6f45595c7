import { createHash } from "node:crypto";
import type { ImportedCall } from "@/lib/contract/imports";
import { classCall } from "@/lib/rules/calls/class-call";
import { fingerprintOf } from "@/lib/rules/calls/operation";
import { summariseCall } from "@/lib/rules/calls/summary";
import { checkoutsAfter } from "@/lib/rules/evidence/new-worktrees";
import type { RecordedCall, StepRecord } from "@/lib/rules/evidence/record";
import { neverRan } from "@/lib/rules/recovery/rehearse";
import type { History } from "./history";
import { underWayAt } from "./transcript";
import { stringOr } from "./transcript-lines";

export type RecordedStep = {
  session: string;
  step_id: string;
  instruction: string;
  reportedAt?: string;
  record: StepRecord;
};

/** `checkouts` are those that the calls before it have proven. */
function toRecordedCall(
  call: ImportedCall,
  workspace: string | undefined,
  checkouts: string[] | undefined,
): RecordedCall {
  const { call_id: id, tool, args, cwd, output, success = null } = call;
  const classing = classCall(call, { workspace, checkouts, cwd });
  return {
    ...{ id, tool, args, cwd, output, success },
    summary: summariseCall({ tool, args }, workspace),
    class: classing.class,
    checkouts: checkoutsAfter({ ...call, checkouts }, classing, workspace),
    interrupted: success === false && neverRan(output),
    sameness: createHash("sha256")
      .update(`${fingerprintOf(tool, args)} ${success} ${output}`)
      .digest("hex"),
    allowedBy: null,
    unpermitted: false,
  };
}

/** The steps of one session, from its transcript and then those of its sub-agents, as evidence reads them. */
export function stepsOfSession(histories: readonly History[]): RecordedStep[] {
  const [{ runId = "", details: { workspace } = {} } = {}] = histories;
  const turns = histories.flatMap(({ attempts }) =>
    attempts.map((attempt) => ({
      ...attempt,
      startedAt: stringOr(attempt.pre?.timestamp),
      calls: [] as ImportedCall[],
    })),
  );
  const byId = new Map(turns.map((turn) => [turn.step_id, turn]));
  const calls = new Map(histories.flatMap((history) => history.calls).map((call) => [call.call_id, call]));
  for (const call of calls.values())
    (byId.get(call.step_id ?? "") ?? underWayAt(turns, call.timestamp))?.calls.push(call);

  let checkouts: string[] | undefined;
  return [...byId.values()].map(({ step_id, pre, post, sightings, calls }) => {
    if (calls.every(({ timestamp }) => timestamp))
      calls.sort((a, b) => Date.parse(a.timestamp ?? "") - Date.parse(b.timestamp ?? ""));
    const record = {
      workspace,
      missing: sightings?.missing,
      report: post && (stringOr(post.actual_output) ?? ""),
      calls: calls.map((call) => {
        const recorded = toRecordedCall(call, workspace, checkouts);
        checkouts = recorded.checkouts;
        return recorded;
      }),
    };
    return {
      session: runId,
      step_id,
      instruction: stringOr(pre?.instruction) ?? "",
      reportedAt: stringOr(post?.timestamp),
      record,
    };
  });
}
