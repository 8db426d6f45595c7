import { and, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type ReviewRow, reviews } from "@/db/schema";
import type { Actor } from "./actor";
import type { Bus } from "./bus";

/** An agent that is asleep on its own review, and can be given the answer by the transaction that decides it. */
type SleepingAgent = {
  actor: Actor;
  /** The agent sleeps on until this settles, and is then answered with the review, if there is one. */
  promise(answer: Promise<ReviewRow | undefined>): void;
};

export type Waiters = ReturnType<typeof createWaiters>;

/** Parks long-polls without a database connection. */
export function createWaiters(db: Db, bus: Bus, closing: AbortSignal) {
  const parked = new Map<string, Set<() => void>>();
  const sleepingAgents = new Map<string, SleepingAgent>();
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
    agentAsleepOn: (reviewId: string) => sleepingAgents.get(reviewId),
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
        /** `woken` says whether the review may have changed since the last call. Give `agent` if the caller is the review's own. */
        async sleep(ms: number, agent?: Actor): Promise<{ woken: boolean; answer?: ReviewRow }> {
          let promised: Promise<ReviewRow | undefined> | undefined;
          if (!changed) {
            const sleeper = agent && { actor: agent, promise: (answer: typeof promised) => (promised = answer) };
            if (sleeper) sleepingAgents.set(reviewId, sleeper);
            let timer: NodeJS.Timeout | undefined;
            await new Promise<void>((resolve) => {
              resume = resolve;
              timer = setTimeout(resolve, ms);
            });
            clearTimeout(timer);
            if (sleepingAgents.get(reviewId) === sleeper) sleepingAgents.delete(reviewId);
          }
          const woken = changed;
          changed = false;
          return { woken, answer: await promised };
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
