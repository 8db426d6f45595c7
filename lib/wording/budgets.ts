import { type BudgetGap, type Budgets, MEASURES, type Measure, type RunBudget } from "@/lib/contract/budgets";
import { dollars } from "./amounts";

export const MEASURE_TEXT: Record<Measure, { name: string; unit: string }> = {
  run_usd: { name: "money", unit: "Dollars" },
  run_tokens: { name: "token", unit: "Tokens" },
  run_minutes: { name: "time", unit: "Minutes" },
};

export const GAP_TEXT: Record<BudgetGap, string> = {
  no_steps: "Not enforced, since the run has no steps.",
  no_usage: "Not enforced, since the agent has reported no usage.",
  unknown_price: "Not enforced for a model whose price is unknown. Only the other models count.",
};

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

const figureOf = (measure: Measure, amount: number) =>
  measure === "run_usd" ? dollars(amount) : NUMBER.format(amount);

/** "$5.00", "200,000 tokens", "1 minute". */
export function describeAmount(measure: Measure, amount: number): string {
  const figure = figureOf(measure, amount);
  if (measure === "run_usd") return figure;
  return `${figure} ${measure === "run_tokens" ? "token" : "minute"}${figure === "1" ? "" : "s"}`;
}

/** "$5.40 of $5.00", "12 of 30 minutes". */
export const describeSpending = ({ measure, spent, limit }: RunBudget): string =>
  `${figureOf(measure, spent)} of ${describeAmount(measure, limit)}`;

export const describeOverBudget = (past: readonly RunBudget[]): string =>
  `The run is past its budget: ${past.map(describeSpending).join(", and ")}`;

/** From the data of a `run.budget_extended` event: "the money budget to $10.40". */
export function describeExtension(data: Record<string, unknown>): string {
  const measure = data.measure as Measure;
  return `the ${MEASURE_TEXT[measure].name} budget to ${describeAmount(measure, Number(data.limit))}`;
}

export function describeBudgetChanges(before: Budgets = {}, after: Budgets = {}): string[] {
  return MEASURES.filter((measure) => before[measure] !== after[measure]).map((measure) => {
    const [from, to] = [before[measure], after[measure]].map((amount) =>
      amount === undefined ? "none" : describeAmount(measure, amount),
    );
    return `The ${MEASURE_TEXT[measure].name} budget of a run changes from ${from} to ${to}.`;
  });
}
