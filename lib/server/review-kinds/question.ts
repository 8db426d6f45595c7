import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { endRunIfTold } from "./end-run";

export const question: ReviewHooks = {
  onDecision: endRunIfTold,
  // The answer is all that such a yes says.
  yesNeedsItsText: () => true,
};
