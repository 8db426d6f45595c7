import { z } from "zod";
import { queryInteger } from "./fields";
import { Counters } from "./recovery";
import { REASONS, RESULTS } from "./reviews";

export const InsightsQuery = z.object({
  days: queryInteger(1, 366).default(7).describe("How many days, in UTC, up to and including today"),
});

/** What became of some reviews. */
export const Tally = z
  .object({
    total: z.int(),
    results: z.record(z.enum(RESULTS), z.int()),
    edited: z.int().describe("How many of the approved were edited first"),
    median_seconds: z.number().nullable().describe("From opening to a person's decision"),
  })
  .meta({ id: "Tally" });
export type Tally = z.infer<typeof Tally>;

/** When people approve something so readily that asking them adds little. */
export const RUBBER_STAMP = { leastDecisions: 10, leastShare: 0.95, mostSeconds: 30 };

/** The limits between the bars of time to decide, in seconds. */
export const DECIDING_LIMITS = [0, 15, 60, 300, 900, 3_600];

/** Few enough that an address can name them all. */
export const MAX_LINKED_REVIEWS = 100;

export const Suggestion = z.object({
  scope: z.object({ key: z.string(), words: z.string() }).describe("For a rule whose effect is allow"),
  tally: Tally,
  review_ids: z.array(z.string()),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const Insights = z
  .object({
    since: z.string(),
    reviews: Tally,
    call_reviews: Tally.describe("Those of the reviews that are about a tool call"),
    over_time: z.array(z.object({ since: z.string(), until: z.string(), tally: Tally })),
    by_reason: z.array(z.object({ reason: z.enum(REASONS), tally: Tally, rubber_stamped: z.boolean() })),
    by_agent: z.array(z.object({ agent: z.string(), tally: Tally })).describe("The twenty with most reviews"),
    time_to_decide: z.array(z.object({ from_seconds: z.int(), to_seconds: z.int().nullable(), count: z.int() })),
    calls: z.object({
      total: z.int(),
      routine: z.int(),
      granted: z.int(),
      unsupervised: z.int().describe("Passed only because of a pilot, or because their run is unsupervised"),
      denied: z.int(),
      held: z.int(),
    }),
    grants: z.object({
      made: z.int(),
      reviews: z.int().describe("How many of the period's reviews made one"),
      uses: z.int(),
      most_used: z.array(z.object({ scope: z.string(), uses: z.int(), review_ids: z.array(z.string()) })),
    }),
    counters: Counters,
    suggestions: z.array(Suggestion),
  })
  .meta({ id: "Insights" });
export type Insights = z.infer<typeof Insights>;

export const decidedByPeople = ({ results }: Tally) => results.approved + results.refused;
