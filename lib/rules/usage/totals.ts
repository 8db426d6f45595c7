import { type Spent, tokensOf } from "@/lib/contract/spend";

export const NOTHING_SPENT: Spent = { input_tokens: 0, output_tokens: 0, cost_usd: 0, known_cost_usd: 0 };

/** One unknown price makes the sum's cost unknown. */
export const addSpent = (a: Spent, b: Spent): Spent => ({
  input_tokens: a.input_tokens + b.input_tokens,
  output_tokens: a.output_tokens + b.output_tokens,
  cost_usd: a.cost_usd === null || b.cost_usd === null ? null : a.cost_usd + b.cost_usd,
  known_cost_usd: a.known_cost_usd + b.known_cost_usd,
});

/** Sums of what was spent, each under a key. */
export class Totals<Key> extends Map<Key, Spent> {
  add(key: Key, spent: Spent): void {
    this.set(key, addSpent(this.get(key) ?? NOTHING_SPENT, spent));
  }

  /** By the cost that is known, and then by tokens. */
  mostCostly(count: number): [Key, Spent][] {
    return [...this]
      .sort(([, a], [, b]) => b.known_cost_usd - a.known_cost_usd || tokensOf(b) - tokensOf(a))
      .slice(0, count);
  }
}
