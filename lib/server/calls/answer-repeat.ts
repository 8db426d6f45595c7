import type { CallRecord, ReviewRow, RunRow } from "@/db/schema";
import type { CallRoute, RouteReason, Routing } from "@/lib/contract/calls";
import { messageFor } from "@/lib/rules/recovery/describe";
import { YES_LASTS_SECONDS } from "@/lib/rules/reviews/kind";
import type { ActorTx } from "@/lib/server/base/transaction";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { toReview } from "@/lib/server/reviews/shape";
import { recheckApproval } from "@/lib/server/reviews/take-back";
import { updateCall } from "./record";

/** The answer to a proposal that has been here before. Nothing, if it must be routed afresh. */
export async function answerRepeat(
  tx: ActorTx,
  run: RunRow,
  call: CallRecord,
  claim: string | undefined,
): Promise<Routing | undefined> {
  const answer = (
    route: CallRoute,
    reason: RouteReason,
    review?: ReviewRow,
    message = messageFor({ route, reason }),
  ): Routing => ({
    route,
    reason,
    message,
    generation: call.generation,
    grant_ids: [],
    review: review ? toReview(tx, review, run) : null,
  });
  const review = call.reviewId ? await recheckApproval(tx, run, await currentReview(tx, call.reviewId)) : undefined;
  const isYes = review?.outcome === "proceed";

  if (run.status !== "running")
    return answer("stop", "run_ended", review && !isYes ? await collect(tx, run, review) : undefined);
  if (call.observationDigest || (call.claim && call.claim !== claim)) return answer("deny", "already_run");
  if (review?.erasedAt || call.erased) return answer("deny", "approval_lapsed");
  if (call.route === "deny" && call.reason) return answer("deny", call.reason, undefined, call.message ?? undefined);
  if (!review || !call.reason) return undefined;

  if (isYes && review.collectedAt && Date.now() - review.collectedAt.getTime() > YES_LASTS_SECONDS * 1_000)
    return answer("deny", "approval_lapsed");
  if (isYes && claim) await updateCall(tx, call, { claim });
  return answer("review", call.reason, await collect(tx, run, review), review.message ?? undefined);
}
