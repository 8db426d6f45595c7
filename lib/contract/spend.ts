import { z } from "zod";
import { Usage } from "./evidence";

export const SPEND_LIMITS = { agents: 20, runs: 10, models: 20 };

const Spent = z.object({
  ...Usage.shape,
  known_cost_usd: z.number().describe("The cost of those tokens whose price is known"),
});
export type Spent = z.infer<typeof Spent>;

export const Spend = z
  .object({
    since: z.string(),
    total: Spent.extend({ runs: z.int(), agents: z.int() }),
    by_day: z.array(Spent.extend({ day: z.string() })).describe("Every day of the period, in UTC"),
    by_agent: z.array(Spent.extend({ agent: z.string() })).describe(`The ${SPEND_LIMITS.agents} most costly`),
    by_run: z
      .array(Spent.extend({ run_id: z.string(), title: z.string(), agent: z.string(), url: z.string() }))
      .describe(`The ${SPEND_LIMITS.runs} most costly`),
    unpriced_models: z.array(z.string()).describe(`Up to ${SPEND_LIMITS.models} of the models whose price is unknown`),
  })
  .meta({ id: "Spend" });
export type Spend = z.infer<typeof Spend>;

export const tokensOf = ({ input_tokens, output_tokens }: Spent) => input_tokens + output_tokens;
