import Big from "big.js";
import type { Consent } from "./consent";
import { type CallLimit, countedBy, withTotals } from "./limits";

/** `total` is of this use and all earlier ones. */
type Use = { at: number; total: Big };

const keyOf = ({ rule, per }: CallLimit) => JSON.stringify([countedBy(rule), per]);

const lastBy = (uses: readonly Use[], time: number) => uses.findLastIndex(({ at }) => at <= time);

const totalBy = (uses: readonly Use[], time: number) => uses[lastBy(uses, time)]?.total ?? new Big(0);

/**
 * Counts towards limits in memory, for calls that are played through the rules and not run. Give it calls oldest first.
 * Those without a time all fall in one window.
 */
export class Tally {
  readonly #uses = new Map<string, Use[]>();

  /** The consent with the totals of its limits at that time. */
  weigh(consent: Consent, at?: Date): Consent {
    const time = at?.getTime() ?? 0;
    return withTotals(consent, (each) => {
      const uses = this.#uses.get(keyOf(each)) ?? [];
      const before = totalBy(uses, time - each.limit.window_seconds * 1_000);
      return totalBy(uses, time).minus(before).toFixed();
    });
  }

  count({ limits }: Consent, at?: Date): void {
    const time = at?.getTime() ?? 0;
    for (const [key, amount] of new Map(limits.map((each) => [keyOf(each), each.amount]))) {
      const uses = this.#uses.get(key) ?? [];
      this.#uses.set(key, uses);
      const place = lastBy(uses, time) + 1;
      uses.splice(place, 0, { at: time, total: totalBy(uses, time) });
      for (const use of uses.slice(place)) use.total = use.total.plus(amount);
    }
  }
}
