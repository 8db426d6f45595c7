import { setTimeout as sleep } from "node:timers/promises";
import type { Steps } from "@/lib/text/steps";

/** Routine work takes well under a millisecond. */
const SLICE_MS = 20;
const MAX_PAUSE_MS = 100;

/**
 * Does work whose cost a caller's input controls, with pauses in which others are served. After a long step, a single turn
 * of the event loop would not do, since a request needs several trips to the database. Never use it in a transaction.
 */
export async function paced<Result>(steps: Steps<Result>, now = () => performance.now()): Promise<Result> {
  for (let began = now(); ; ) {
    const step = steps.next();
    const spent = now() - began;
    if (spent > SLICE_MS) {
      await sleep(Math.min(spent / 3, MAX_PAUSE_MS));
      began = now();
    }
    if (step.done) return step.value;
  }
}
