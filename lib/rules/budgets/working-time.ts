/** In milliseconds since the epoch. One that has not ended goes `to` infinity. */
export type Span = { from: number; to: number };

/** After this long without a word, an agent is taken to have gone, although its step is still open. */
export const SILENCE_MS = 10 * 60_000;

export type Activity = {
  steps: Span[];
  /** Waits for a person, and pauses. */
  waits: Span[];
  /** When the agent was heard from. */
  signs: number[];
};

/** For how much of `period` a step was under way, its agent was there, and nothing waited. Overlaps count once. */
export function workingMs(period: Span, { steps, waits, signs }: Activity): number {
  const spans = { steps, waits, presence: signs.map((at) => ({ from: at, to: at + SILENCE_MS })) };
  const open = { steps: 0, waits: 0, presence: 0 };
  const edges = (["steps", "waits", "presence"] as const).flatMap((kind) =>
    spans[kind].flatMap((span) => {
      const [from, to] = [Math.max(span.from, period.from), Math.min(span.to, period.to)];
      return from < to
        ? [
            { kind, at: from, change: 1 },
            { kind, at: to, change: -1 },
          ]
        : [];
    }),
  );
  let [total, last] = [0, period.from];
  for (const { kind, at, change } of edges.sort((a, b) => a.at - b.at)) {
    if (open.steps > 0 && open.presence > 0 && open.waits === 0) total += at - last;
    open[kind] += change;
    last = at;
  }
  return total;
}
