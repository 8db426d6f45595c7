import type { ReviewRow } from "@/db/schema";
import { ROOT_TASK } from "@/lib/contract/calls";
import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { withRecovery } from "@/lib/server/recovery/store";
import { call } from "./call";
import { step } from "./step";

const heldCommitment: ReviewHooks = {
  ...step,
  async onDecision(tx, locked, decided) {
    if (decided.resolution.outcome !== "proceed") {
      const place = { by: decided.by, run: locked.run, taskId: ROOT_TASK };
      await withRecovery(tx, place, (recovery) => recovery.startEpisode("revise", ROOT_TASK));
    }
    await step.onDecision(tx, locked, decided);
  },
};

const about = (review: Pick<ReviewRow, "callPk">): ReviewHooks => (review.callPk ? call : heldCommitment);

/** A plan arrives either as a tool call that changes it, or as a step's held commitment. */
export const plan: Required<ReviewHooks> = {
  onOpening: async (tx, locked) => about(locked.review).onOpening?.(tx, locked),
  rulesMet: async (tx, asked, edits) => about(asked.review).rulesMet?.(tx, asked, edits),
  beforeYes: async (tx, locked, decision) => about(locked.review).beforeYes?.(tx, locked, decision),
  onDecision: (tx, locked, decided) => about(locked.review).onDecision(tx, locked, decided),
  yesLastsSeconds: (review) => about(review).yesLastsSeconds?.(review),
  wasActedOn: async (tx, locked) => about(locked.review).wasActedOn?.(tx, locked) ?? locked.review.collectedAt !== null,
  objectToYes: async (tx, locked) => about(locked.review).objectToYes?.(tx, locked),
  onTakenBack: async (tx, locked, by) => about(locked.review).onTakenBack?.(tx, locked, by),
  yesNeedsItsText: (tx, locked) => about(locked.review).yesNeedsItsText(tx, locked),
  objectToRenewal: async (tx, locked) => about(locked.review).objectToRenewal?.(tx, locked),
};
