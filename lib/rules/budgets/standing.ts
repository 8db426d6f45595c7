import { type BudgetGap, type Budgets, MEASURES, type Measure, type RunBudget } from "@/lib/contract/budgets";

export type Spending = Record<Measure, { spent: number; gap?: BudgetGap }>;

/** A policy leaves `budgets` out while it has none. */
export const withoutEmpty = (budgets: Budgets | undefined): Budgets | undefined =>
  MEASURES.some((measure) => budgets?.[measure]) ? budgets : undefined;

/** `extended` holds the limits to which people have raised this run's budgets. */
export function standingOf(budgets: Budgets, extended: Budgets | null, spending: Spending): RunBudget[] {
  return MEASURES.flatMap((measure) => {
    const base = budgets[measure];
    if (base === undefined) return [];
    const { spent, gap = null } = spending[measure];
    return { measure, spent, limit: Math.max(base, extended?.[measure] ?? 0), base, not_enforced: gap };
  });
}
