import type { Review } from "@/lib/contract/reviews";
import type { Actor, Principal } from "@/lib/server/access/actor";
import { enterProject } from "@/lib/server/access/enter-project";
import { runtime } from "@/lib/server/runtime";
import { transact } from "@/lib/server/transaction";
import { collect, collects } from "./collect";
import { readReview } from "./load";
import { toReview } from "./shape";

/** Answers when the review is no longer pending, or after `seconds`. `signal` aborts when the caller hangs up. */
export async function waitForReview(
  actor: Actor,
  id: string,
  seconds: number,
  { signal: gone, reauthenticate }: { signal: AbortSignal; reauthenticate(): Promise<Principal> },
): Promise<Review> {
  const { waiters, closing } = runtime();
  const giveUpAt = performance.now() + seconds * 1_000;
  const watch = waiters.watch(id, actor.id);
  gone.addEventListener("abort", watch.interrupt);
  try {
    for (;;) {
      const { review, run, msLeft } = await readReview(actor, id);
      // An answer that nobody is there to receive has not been collected.
      if (collects(actor, run, review) && !gone.aborted) {
        return toReview(await transact((tx) => collect(tx, actor, run, review)), run);
      }
      const patience = giveUpAt - performance.now();
      if (review.status !== "pending" || patience <= 0 || gone.aborted || closing.aborted) return toReview(review, run);
      const woken = await watch.sleep(Math.min(patience, msLeft + 5));
      if (!woken && patience < msLeft) return toReview(review, run);
      // The caller may have lost its access while it slept.
      await enterProject(await reauthenticate(), actor.project.slug);
    }
  } finally {
    watch.close();
  }
}
