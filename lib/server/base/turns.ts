import pLimit, { type LimitFunction } from "p-limit";

/** Lets at most `atOnce` pieces of work run under one name. The others wait in order, and hold no connection meanwhile. */
export function createTurns(atOnce: number) {
  const queues = new Map<string, { limit: LimitFunction; users: number }>();
  return async function inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const queue = queues.get(name) ?? { limit: pLimit(atOnce), users: 0 };
    queues.set(name, queue);
    queue.users++;
    try {
      return await queue.limit(work);
    } finally {
      if (--queue.users === 0) queues.delete(name);
    }
  };
}
