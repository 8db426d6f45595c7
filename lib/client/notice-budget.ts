const WINDOW_MS = 60_000;
const MOST_OF_AGENT = 3;
const MOST_IN_ALL = 12;

/** Bounds a browser's notifications. Each agent has its own share, so that a runaway one silences no other. */
export function createNoticeBudget() {
  let spent: { agent: string; at: number }[] = [];
  let summarisedAt = Number.NEGATIVE_INFINITY;
  return {
    allowsReview(agent: string, now: number): boolean {
      spent = spent.filter(({ at }) => now - at < WINDOW_MS);
      if (spent.length >= MOST_IN_ALL || spent.filter((one) => one.agent === agent).length >= MOST_OF_AGENT)
        return false;
      spent.push({ agent, at: now });
      return true;
    },
    /** Books the next summary, and returns how long it has to wait. */
    bookSummary(now: number): number {
      summarisedAt = Math.max(now, summarisedAt + WINDOW_MS);
      return summarisedAt - now;
    },
  };
}
