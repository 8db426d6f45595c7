import type { AttemptRecord, RunRow } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { Trigger } from "@/lib/contract/reviews";
import type { PostInput, PreInput } from "@/lib/contract/steps";
import type { Actor } from "@/lib/server/base/actor";
import { digest } from "@/lib/server/base/tokens";
import type { NewEvent } from "@/lib/server/base/transaction";
import { stamped } from "./load";

// What is stored of a commitment and a report, whichever way they are written.

export function asCommitted({ attempt: number, hold, timeout_seconds: _timeout, ...content }: PreInput) {
  return { number, hold, content, digest: digest({ ...content, hold }) };
}
export type Committed = ReturnType<typeof asCommitted>;

export function asReported({ attempt: number, timeout_seconds: _timeout, ...content }: PostInput) {
  return { number, content, digest: digest(content) };
}
export type Reported = ReturnType<typeof asReported>;

export const erasedCommitment = (step_id: string) => ({
  step_id,
  instruction: ERASED,
  interpretation: ERASED,
  erased: true,
});
export const erasedReport = (step_id: string) => ({
  step_id,
  actual_output: ERASED,
  met_commitment: null,
  erased: true,
});

/** What arrives later for an erased attempt is judged as usual, and stored without its text. */
export const isErased = ({ pre }: Pick<AttemptRecord, "pre">): boolean => pre?.erased === true;

export const committedColumns = ({ content, digest }: Committed) => ({
  stepId: content.step_id,
  pre: stamped(content),
  digests: { pre: digest },
});

export const reportedColumns = (
  attempt: Pick<AttemptRecord, "digests" | "flagged" | "pre">,
  { content, digest }: Reported,
  triggers: Trigger[],
) => ({
  post: isErased(attempt) ? erasedReport(content.step_id) : stamped(content),
  digests: { ...attempt.digests, post: digest },
  triggers,
  flagged: attempt.flagged || triggers.length > 0,
  confirmed: content.met_commitment === true,
});

type Written = Pick<AttemptRecord, "stepId" | "attempt" | "digests"> & { triggers?: Trigger[] | null };

export function phaseEvent(
  phase: "pre" | "post",
  by: Actor,
  run: RunRow,
  { stepId, attempt, triggers, digests }: Written,
): NewEvent {
  return {
    type: `step.${phase}`,
    by,
    run,
    data: { step_id: stepId, attempt, triggers: triggers ?? undefined, digest: digests[phase] },
  };
}
