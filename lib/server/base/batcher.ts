import { setImmediate } from "node:timers/promises";
import { isDatabaseAway } from "@/db/database";
import type { Services } from "./ctx";

const MAX_BATCH = 64;

/**
 * Lets concurrent callers share round trips. A lone item goes at once; those that arrive meanwhile go together next.
 * None joins a batch that has begun, so nobody gets an answer that was read before they asked.
 */
export function createBatcher<Item, Result>(
  work: (ctx: Services, items: Item[]) => Promise<Result[]>,
): (ctx: Services, item: Item) => Promise<Result> {
  const waiting: { item: Item; resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let working = false;

  async function drain(ctx: Services): Promise<void> {
    working = true;
    while (waiting.length > 0) {
      // Lets in the requests that have already arrived on other sockets.
      await setImmediate();
      const batch = waiting.splice(0, MAX_BATCH);
      try {
        const results = await work(
          ctx,
          batch.map(({ item }) => item),
        );
        for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
      } catch (error) {
        // With the database away, each later batch would only wait out the same failure in its turn.
        for (const { reject } of isDatabaseAway(error) ? [...batch, ...waiting.splice(0)] : batch) reject(error);
      }
    }
    working = false;
  }

  return (ctx, item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!working) void drain(ctx);
    });
}
