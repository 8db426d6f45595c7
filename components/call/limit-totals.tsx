import Big from "big.js";
import { Labelled } from "@/components/ui/page";
import type { LimitTotal } from "@/lib/contract/calls";
import { withThousands } from "@/lib/text/decimal";
import { describeReach } from "@/lib/wording/limits";

const percentUsed = ({ used, max }: LimitTotal) =>
  new Big(used).gte(max) ? 100 : new Big(used).times(100).div(max).toNumber();

function Total({ total }: { total: LimitTotal }) {
  const { used, max, sum, where, over } = total;
  return (
    <li className="grid grid-cols-1 gap-0.5 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-3">
        <span>
          <span className="font-medium tabular-nums">
            {withThousands(used)} of {withThousands(max)}
          </span>{" "}
          {sum ? `total ${sum}` : max === "1" ? "call" : "calls"} {describeReach(total)}
        </span>
        <span aria-hidden className="hidden h-1 w-16 overflow-hidden rounded-full bg-fill @lg:block">
          <span
            className={`block h-full ${over ? "bg-amber" : "bg-muted"}`}
            style={{ width: `${percentUsed(total)}%` }}
          />
        </span>
      </p>
      <p className="text-muted text-xs">{where ? `Allowed earlier, where ${where}` : "Allowed earlier by a rule"}</p>
    </li>
  );
}

/** How much of each limit was used when the call was proposed. */
export function LimitTotals({ totals = [] }: { totals?: LimitTotal[] }) {
  if (totals.length === 0) return null;
  return (
    <Labelled label="Total so far">
      <ul className="grid grid-cols-1 gap-1.5">
        {totals.map((total, index) => (
          <Total key={index} total={total} />
        ))}
      </ul>
    </Labelled>
  );
}
