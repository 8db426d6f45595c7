import { z } from "zod";
import { Run } from "./runs";

/** A run, with what it is doing now and what it has changed. */
export const FleetRun = Run.extend({
  step: z.object({ number: z.int(), title: z.string(), reported: z.boolean() }).nullable().describe("Its latest"),
  call: z.object({ tool: z.string(), summary: z.string() }).nullable().describe("The latest of the work under way"),
  waiting_for: z.string().nullable().describe("The title of its most urgent waiting review"),
  changes: z
    .object({ additions: z.number(), deletions: z.number() })
    .nullable()
    .describe(
      "Lines, summed over its reported steps; null if none is on record, or for a key that did not make the run",
    ),
}).meta({ id: "FleetRun" });
export type FleetRun = z.infer<typeof FleetRun>;
