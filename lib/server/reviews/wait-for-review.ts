import type { ReviewRow, RunRow } from "@/db/schema";
import type { Review } from "@/lib/contract/reviews";
import type { Principal } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { BETWEEN_REQUESTS_SECONDS } from "@/lib/server/base/presence";
import { transact } from "@/lib/server/base/transaction";
import { collect, isItsAgent } from "./collect";
import { lockReview, readReview } from "./load";
import { isWaitedFor, toReview } from "./shape";

export type Caller = {
  /** Calls back when the caller hangs up, or at once if it has. */
  onHangUp(callback: () => void): void;
  reauthenticate(): Promise<Principal>;
};

function handOver(ctx: Ctx, id: string): Promise<Review> {
  return transact(ctx, async (tx) => {
    const { review, run } = await lockReview(tx, id);
    return toReview(tx, await collect(tx, run, review), run);
  });
}

/** Notes for how many more seconds the caller waits, if it is the agent of a pending review. */
function presenceOf({ actor, presence }: Ctx, review: ReviewRow, run: Pick<RunRow, "id" | "creatorId">) {
  return (seconds: number): void => {
    if (review.status !== "pending" || !isItsAgent(actor, run)) return;
    const isNews = seconds === 0 || !isWaitedFor(review);
    presence.note(
      review.id,
      seconds,
      isNews ? { project: review.projectPk, run: run.id, review: review.id } : undefined,
    );
  };
}

/** Answers when the review is no longer pending, or after `seconds`. */
export async function waitForReview(ctx: Ctx, id: string, seconds: number, caller: Caller): Promise<Review> {
  const { actor, waiters, closing } = ctx;
  const giveUpAt = performance.now() + seconds * 1_000;
  const watch = waiters.watch(id, actor.id);
  let gone = false;
  caller.onHangUp(() => {
    gone = true;
    watch.interrupt();
  });
  try {
    for (;;) {
      const { review, run, msLeft } = await readReview(ctx, id);
      const isForAgent = isItsAgent(actor, run) && (review.outcome === "proceed" || !review.collectedAt);
      // An answer that nobody is there to receive has not been collected.
      if (review.status !== "pending" && isForAgent && !gone) return await handOver(ctx, id);
      const patience = giveUpAt - performance.now();
      const notePresence = presenceOf(ctx, review, run);
      notePresence(gone ? 0 : Math.ceil(Math.max(patience, 0) / 1_000) + BETWEEN_REQUESTS_SECONDS);
      if (review.status !== "pending" || patience <= 0 || gone || closing.aborted) return toReview(ctx, review, run);
      const { woken, answer } = await watch.sleep(
        Math.min(patience, msLeft + 5),
        isItsAgent(actor, run) ? actor : undefined,
      );
      if (answer) return toReview(ctx, answer, run);
      if (gone) notePresence(0);
      // Thousands may wake for a shutdown, and each will ask again elsewhere.
      if ((!woken && patience < msLeft) || gone || closing.aborted) return toReview(ctx, review, run);
      // The caller may have lost its access while it slept.
      await actor.standing?.confirm();
    }
  } finally {
    watch.close();
  }
}
