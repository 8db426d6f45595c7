import type { AttemptRecord, RunRow } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { Trigger } from "@/lib/contract/reviews";
import type { Actor } from "@/lib/server/base/actor";
import type { NewEvent } from "@/lib/server/base/transaction";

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

export const ERASED_SIGHTINGS = { missing: ["An admin erased what the harness saw of this step."] };

export const wasErased = (sightings: AttemptRecord["sightings"]): boolean =>
  sightings?.missing?.[0] === ERASED_SIGHTINGS.missing[0];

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
