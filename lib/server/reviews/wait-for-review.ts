import type { Review } from "@/lib/contract/reviews";
import type { Actor, Principal } from "@/lib/server/access/actor";
import { enterProject } from "@/lib/server/access/enter-project";
import { runtime } from "@/lib/server/runtime";
import { transact } from "@/lib/server/transaction";
import { collect, collectOnWaking, collects } from "./collect";
import { readReview } from "./load";
import { toReview } from "./shape";

export type Caller = {
  /** Calls back when the caller hangs up, or at once if it has. */
  onHangUp(callback: () => void): void;
  reauthenticate(): Promise<Principal>;
};

/** Answers when the review is no longer pending, or after `seconds`. */
export async function waitForReview(actor: Actor, id: string, seconds: number, caller: Caller): Promise<Review> {
  const { waiters, closing } = runtime();
  const giveUpAt = performance.now() + seconds * 1_000;
  const watch = waiters.watch(id, actor.id);
  let gone = false;
  caller.onHangUp(() => {
    gone = true;
    watch.interrupt();
  });
  try {
    for (;;) {
      const { review, run, msLeft } = await readReview(actor, id);
      // An answer that nobody is there to receive has not been collected.
      if (collects(actor, run, review) && !gone)
        return toReview(await transact((tx) => collect(tx, actor, run, review)), run);
      const patience = giveUpAt - performance.now();
      if (review.status !== "pending" || patience <= 0 || gone || closing.aborted) return toReview(review, run);
      const woken = await watch.sleep(Math.min(patience, msLeft + 5));
      // Thousands may wake for a shutdown, and each will ask again elsewhere.
      if ((!woken && patience < msLeft) || gone || closing.aborted) return toReview(review, run);
      // The caller may have lost its access while it slept.
      const stillAllowed = caller.reauthenticate().then((principal) => enterProject(principal, actor.project.slug));
      const [answer] = await Promise.all([collectOnWaking(actor, id), stillAllowed]);
      if (answer) return answer;
    }
  } finally {
    watch.close();
  }
}
