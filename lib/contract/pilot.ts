import { z } from "zod";
import { ROUTE_REASONS } from "./calls";
import { REASONS } from "./reviews";

/** A longer silence in a run is idle time. */
export const IDLE_MINUTES = 5;

export const MAX_PILOT_DAYS = 30;

/** A report holds the calls that the pilot passed in memory, so it covers only the latest of them. */
export const MAX_PILOT_CALLS = 20_000;

const Example = z.object({
  text: z.string().describe("What these calls have in common"),
  count: z.int(),
  run: z.string(),
  call_id: z.string().describe("The latest of them"),
});

export const PilotReport = z
  .object({
    since: z
      .string()
      .nullable()
      .describe(
        `When the latest pilot began, at most ${MAX_PILOT_DAYS} days and ${MAX_PILOT_CALLS} passed calls before its end; null if there was none`,
      ),
    until: z.string().nullable().describe("When it ended; null while it is on"),
    agent_hours: z
      .number()
      .describe(`Time at work, summed over runs, without silences of over ${IDLE_MINUTES} minutes`),
    calls: z.int(),
    cards: z.int().describe("The calls and steps that would have waited for a person"),
    cards_per_agent_hour: z.number().nullable().describe("null for less than a minute of work"),
    cards_spared: z.int().describe("Those of the cards that a suggested rule, since adopted, would remove"),
    denials: z.int().describe("The calls that would have been denied"),
    call_reasons: z.array(
      z.object({
        route: z.enum(["review", "deny"]),
        reason: z.enum(ROUTE_REASONS),
        count: z.int(),
        examples: z.array(Example),
      }),
    ),
    step_reasons: z
      .array(z.object({ reason: z.enum(REASONS), count: z.int(), run: z.string(), position: z.int() }))
      .describe("Each step counts under its first reason. `run` and `position` name the latest."),
    suggestions: z.array(
      z.object({
        scope: z.object({ key: z.string(), words: z.string() }),
        cards: z.int().describe("How many cards an allow rule with this scope would remove"),
        run: z.string(),
        call_id: z.string(),
      }),
    ),
  })
  .meta({ id: "PilotReport" });
export type PilotReport = z.infer<typeof PilotReport>;
