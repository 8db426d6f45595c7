import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { closeRun } from "@/lib/server/run-control/lifecycle";

/** Every kind has an answer that stops its run. */
export const endRunIfTold: ReviewHooks["onDecision"] = async (tx, { run }, { by, resolution }) => {
  if (resolution.endsRun) await closeRun(tx, by, run, resolution.endsRun);
};
