import Big from "big.js";
import type { LimitTotal } from "@/lib/contract/calls";
import type { Condition } from "@/lib/contract/conditions";
import { withThousands } from "@/lib/text/decimal";
import { oneLine, plural } from "@/lib/text/plain";
import { describeTest } from "./conditions";
import { splitWindow } from "./rule-sentence";

export const describeConditions = (when: readonly Condition[] = []): string | null =>
  oneLine(when.map((condition) => `${condition.arg} ${describeTest(condition)}`).join(" and "), 300) || null;

/** "for this order in 1 hour" */
export function describeReach({ per, window_seconds }: LimitTotal): string {
  const { count, unit } = splitWindow(window_seconds);
  return `${per ? `for this ${per} ` : ""}in ${plural(count, unit)}`;
}

/** For example "amount 40 would make 520 in 1 day, over the limit of 500". */
export function describeExcess(total: LimitTotal): string {
  const adds = total.adds ?? "0";
  const after = withThousands(new Big(total.used).plus(adds).toFixed());
  const result = total.sum ? `${total.sum} ${withThousands(adds)} would make ${after}` : `this would be call ${after}`;
  return `${result} ${describeReach(total)}, over the limit of ${withThousands(total.max)}`;
}
