import { DECIDING_LIMITS, type Insights, type Tally } from "@/lib/contract/insights";
import type { Reason, Result } from "@/lib/contract/reviews";
import { median } from "./median";
import { isRubberStamped, noResults } from "./rubber-stamps";

/** Reviews that are alike in everything by which Insights counts. */
export type AlikeReviews = {
  /** The index of the hour or day in which they were opened. */
  step: number;
  agent: string;
  reasons: Reason[];
  aboutCall: boolean;
  result: Result;
  edited: boolean;
  count: number;
  /** How long each took, if people decided them. */
  milliseconds: number[];
};

export type Period = { since: string; steps: number; stepMs: number };

export type ReviewFigures = Pick<
  Insights,
  "reviews" | "call_reviews" | "over_time" | "by_reason" | "by_agent" | "time_to_decide"
>;

const MAX_AGENTS = 20;

const totalOf = (groups: AlikeReviews[]) => groups.reduce((sum, { count }) => sum + count, 0);

function tallyOf(groups: AlikeReviews[]): Tally {
  const results = noResults();
  const times = new Float64Array(groups.reduce((sum, { milliseconds }) => sum + milliseconds.length, 0));
  let filled = 0;
  for (const { result, count, milliseconds } of groups) {
    results[result] += count;
    for (const time of milliseconds) times[filled++] = time / 1_000;
  }
  const edited = totalOf(groups.filter((group) => group.edited));
  return { total: totalOf(groups), results, edited, median_seconds: median(times) };
}

function sortedUnder<Key>(groups: AlikeReviews[], keysOf: (group: AlikeReviews) => Key[]): Map<Key, AlikeReviews[]> {
  const under = new Map<Key, AlikeReviews[]>();
  for (const group of groups)
    for (const key of keysOf(group)) {
      if (!under.has(key)) under.set(key, []);
      under.get(key)?.push(group);
    }
  return under;
}

const largestFirst = <Name extends string>(under: Map<Name, AlikeReviews[]>) =>
  [...under]
    .map(([name, groups]) => ({ name, groups, total: totalOf(groups) }))
    .sort((a, b) => b.total - a.total || (a.name < b.name ? -1 : 1));

function countTimesToDecide(groups: AlikeReviews[]): Insights["time_to_decide"] {
  const bars = DECIDING_LIMITS.map((from_seconds, index) => ({
    from_seconds,
    to_seconds: DECIDING_LIMITS[index + 1] ?? null,
    count: 0,
  }));
  for (const { milliseconds } of groups)
    for (const time of milliseconds) {
      const bar = bars.find(({ to_seconds }) => to_seconds === null || time < to_seconds * 1_000);
      if (bar) bar.count++;
    }
  return bars;
}

/** A review with several reasons counts under each. */
export function figuresOf(groups: AlikeReviews[], { since, steps, stepMs }: Period): ReviewFigures {
  const start = (step: number) => new Date(Date.parse(since) + step * stepMs).toISOString();
  const byStep = sortedUnder(groups, ({ step }) => [step]);
  return {
    reviews: tallyOf(groups),
    call_reviews: tallyOf(groups.filter(({ aboutCall }) => aboutCall)),
    over_time: Array.from({ length: steps }, (_, step) => ({
      since: start(step),
      until: start(step + 1),
      tally: tallyOf(byStep.get(step) ?? []),
    })),
    by_reason: largestFirst(sortedUnder(groups, ({ reasons }) => reasons)).map(({ name, groups }) => {
      const tally = tallyOf(groups);
      // A question cannot be approved without reading it, so it is never pointed out.
      return { reason: name, tally, rubber_stamped: name !== "question" && isRubberStamped(tally) };
    }),
    by_agent: largestFirst(sortedUnder(groups, ({ agent }) => [agent]))
      .slice(0, MAX_AGENTS)
      .map(({ name, groups }) => ({ agent: name, tally: tallyOf(groups) })),
    time_to_decide: countTimesToDecide(groups),
  };
}
