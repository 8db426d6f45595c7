import type { RunRow } from "@/db/schema";
import type { CallRoute, RouteReason, Routing } from "@/lib/contract/calls";
import { messageFor } from "@/lib/rules/recovery/describe";
import { YES_LASTS_SECONDS } from "@/lib/rules/reviews/kind";
import type { ActorTx } from "@/lib/server/base/transaction";
import { collect } from "@/lib/server/reviews/collect";
import { currentReview } from "@/lib/server/reviews/load";
import { toReview } from "@/lib/server/reviews/shape";
import { recheckApproval } from "@/lib/server/reviews/take-back";
import type { KnownCall } from "./load";
import { updateCall } from "./record";

function routing(call: KnownCall, route: CallRoute, reason: RouteReason, message?: string | null): Routing {
  const { generation } = call;
  return { route, reason, message: message ?? messageFor({ route, reason }), generation, grant_ids: [], review: null };
}

/** The answer to a proposal that has been here before, if what is stored of the call settles it. */
export function answerRepeat(run: RunRow, call: KnownCall, tryId: string | undefined): Routing | undefined {
  if (run.status !== "running") return routing(call, "stop", "run_ended");
  if (call.observationDigest || (call.tryId && call.tryId !== tryId)) return routing(call, "deny", "already_run");
  if (call.erased) return routing(call, "deny", "approval_lapsed");
  return call.route === "deny" && call.reason ? routing(call, "deny", call.reason, call.message) : undefined;
}

/** The same for a call that has a review. Handing over that review's answer counts as collecting it. */
export async function answerHeldRepeat(
  tx: ActorTx,
  run: RunRow,
  call: KnownCall,
  tryId: string | undefined,
): Promise<Routing> {
  const review = await recheckApproval(tx, run, await currentReview(tx, call.reviewId ?? ""));
  const isYes = review.outcome === "proceed";
  const withReview = async (answer: Routing) => ({
    ...answer,
    review: toReview(tx, await collect(tx, run, review), run),
  });

  const settled = answerRepeat(run, call, tryId);
  if (settled) return settled.route === "stop" && !isYes ? withReview(settled) : settled;
  const isTooOld = isYes && review.collectedAt && Date.now() - review.collectedAt.getTime() > YES_LASTS_SECONDS * 1_000;
  if (review.erasedAt || isTooOld || !call.reason) return routing(call, "deny", "approval_lapsed");
  if (isYes && tryId) await updateCall(tx, call, { tryId });
  return withReview(routing(call, "review", call.reason, review.message));
}
