import { z } from "zod";
import { toPlainNumber } from "@/lib/text/json";
import { integer, optional } from "./fields";

export const MEASURES = ["run_usd", "run_tokens", "run_minutes"] as const;
export type Measure = (typeof MEASURES)[number];

export const MAX_AMOUNT: Record<Measure, number> = { run_usd: 1e6, run_tokens: 1e12, run_minutes: 1e6 };

const amount = (max: number) => z.preprocess(toPlainNumber, z.number().positive().max(max));

/** An amount for each measure: a project's budgets, or what a person adds to a run's. */
export const Budgets = z
  .strictObject({
    run_usd: optional(amount(MAX_AMOUNT.run_usd)).describe("US dollars, at list prices"),
    run_tokens: optional(integer(1, MAX_AMOUNT.run_tokens)).describe("Input and output, cached ones included"),
    run_minutes: optional(amount(MAX_AMOUNT.run_minutes)).describe("Minutes of work, without waits for a person"),
  })
  .meta({ id: "Budgets" });
export type Budgets = z.output<typeof Budgets>;

/** Why some or all of a run's spending cannot be measured. */
export const BUDGET_GAPS = ["no_steps", "no_usage", "unknown_price"] as const;
export type BudgetGap = (typeof BUDGET_GAPS)[number];

/** How a run stands against one budget. */
export const RunBudget = z.object({
  measure: z.enum(MEASURES),
  spent: z.number().describe("As far as it is known"),
  limit: z.number().describe("With the run's extensions"),
  base: z.number().describe("The project's budget, which is also the default extension"),
  not_enforced: z.enum(BUDGET_GAPS).nullable(),
});
export type RunBudget = z.infer<typeof RunBudget>;

/** Also where the total is unknown, since the part that is known is enough. */
export const isPast = ({ spent, limit }: RunBudget): boolean => spent > limit;

/**
 * The budgets that a yes to a card extends: those that it showed, unless they have changed since.
 * So several cards that opened past one budget extend it once.
 */
export const stillToExtend = (shown: readonly RunBudget[], current: readonly RunBudget[]): RunBudget[] =>
  current.filter(({ measure, limit }) => shown.some((each) => each.measure === measure && each.limit === limit));

/** Counted from what is spent, so that a run that has overshot does not ask again at once. */
export const extendedLimit = ({ spent, limit, base }: RunBudget, amount = base): number =>
  Math.max(spent, limit) + amount;
