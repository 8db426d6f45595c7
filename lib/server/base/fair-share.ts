import { setTimeout as sleep } from "node:timers/promises";

/** Routine work takes well under a millisecond. */
const COSTLY_MS = 25;
/** A caller whose work is costly gets at most a quarter of the event loop. */
const REST_FACTOR = 3;

/** Shares out the event loop: after work that held it for long, the same caller must rest before more. */
export function createFairShare(now = () => performance.now()) {
  const restsUntil = new Map<string, number>();
  const restLeft = (caller: string) => Math.max(0, (restsUntil.get(caller) ?? 0) - now());
  return {
    isResting: (caller: string) => restLeft(caller) > 0,
    async rest(caller: string): Promise<void> {
      while (restLeft(caller) > 0) await sleep(restLeft(caller));
      restsUntil.delete(caller);
    },
    charge<Result>(caller: string, work: () => Result): Result {
      const began = now();
      try {
        return work();
      } finally {
        const spent = now() - began;
        if (spent > COSTLY_MS) restsUntil.set(caller, now() + spent * REST_FACTOR);
      }
    },
  };
}
