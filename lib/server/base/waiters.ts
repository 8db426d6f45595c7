import { and, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { reviews } from "@/db/schema";
import type { Bus } from "./bus";

export type Waiters = ReturnType<typeof createWaiters>;

/** Parks long-polls without a database connection. */
export function createWaiters(db: Db, bus: Bus, closing: AbortSignal) {
  const parked = new Map<string, Set<() => void>>();
  const wake = (id: string) => {
    for (const waiter of parked.get(id) ?? []) waiter();
  };
  bus.subscribe(({ review, affects }) => {
    for (const id of [review, affects]) if (id) wake(id);
  });
  closing.addEventListener("abort", () => {
    for (const id of parked.keys()) wake(id);
  });

  return {
    /** Call before reading the review, so that a change between the read and the sleep is not missed. A change of the caller's access wakes it too. */
    watch(reviewId: string, callerId: string) {
      let changed = false;
      let resume = () => {};
      const waiter = () => {
        changed = true;
        resume();
      };
      for (const id of [reviewId, callerId]) parked.set(id, (parked.get(id) ?? new Set()).add(waiter));
      return {
        /** Resolves to whether the review may have changed since the last call. */
        async sleep(ms: number): Promise<boolean> {
          if (!changed) {
            let timer: NodeJS.Timeout | undefined;
            await new Promise<void>((resolve) => {
              resume = resolve;
              timer = setTimeout(resolve, ms);
            });
            clearTimeout(timer);
          }
          const woken = changed;
          changed = false;
          return woken;
        },
        interrupt: waiter,
        close() {
          for (const id of [reviewId, callerId]) {
            parked.get(id)?.delete(waiter);
            if (parked.get(id)?.size === 0) parked.delete(id);
          }
        },
      };
    },
    /** One query for all waiters, in case a NOTIFY was lost. */
    async recheck() {
      if (parked.size === 0) return;
      const watched = sql`${reviews.id} = any(string_to_array(${[...parked.keys()].join(",")}, ','))`;
      const closed = await db
        .select({ id: reviews.id })
        .from(reviews)
        .where(and(watched, ne(reviews.status, "pending")));
      for (const { id } of closed) wake(id);
    },
  };
}
