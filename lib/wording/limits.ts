import Big from "big.js";
import type { LimitTotal } from "@/lib/contract/calls";
import type { Condition } from "@/lib/contract/conditions";
import { withThousands } from "@/lib/text/decimal";
import { oneLine, plural } from "@/lib/text/plain";
import { describeTest } from "./conditions";

export const WINDOW_UNITS = { day: 86_400, hour: 3_600, minute: 60, second: 1 };
export type WindowUnit = keyof typeof WINDOW_UNITS;

/** A window in the largest unit that is exact. */
export function splitWindow(seconds: number): { count: number; unit: WindowUnit } {
  const units = Object.keys(WINDOW_UNITS) as WindowUnit[];
  const unit = units.find((each) => seconds % WINDOW_UNITS[each] === 0) ?? "second";
  return { count: seconds / WINDOW_UNITS[unit], unit };
}

/** For example "1 hour" or "90 minutes". */
export function describeWindow(seconds: number): string {
  const { count, unit } = splitWindow(seconds);
  return plural(count, unit);
}

export const describeConditions = (when: readonly Condition[] = []): string | null =>
  oneLine(when.map((condition) => `${condition.arg} ${describeTest(condition)}`).join(" and "), 300) || null;

/** "for this order in 1 hour" */
export const describeReach = ({ per, window_seconds }: LimitTotal): string =>
  `${per ? `for this ${per} ` : ""}in ${describeWindow(window_seconds)}`;

/** For example "amount 40 would make 520 in 1 day, over the limit of 500". */
export function describeExcess(total: LimitTotal): string {
  const adds = total.adds ?? "0";
  const after = withThousands(new Big(total.used).plus(adds).toFixed());
  const result = total.sum ? `${total.sum} ${withThousands(adds)} would make ${after}` : `this would be call ${after}`;
  return `${result} ${describeReach(total)}, over the limit of ${withThousands(total.max)}`;
}
