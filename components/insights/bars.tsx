import clsx from "clsx";
import type { ReactNode } from "react";
import type { Filters } from "@/lib/client/queue-filter";
import type { Tally } from "@/lib/contract/insights";
import { RESULTS, type Result } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { type Counted, Figure } from "./figure";
import { whole } from "./words";

// Plain elements and no chart library, so that every bar is a link that a keyboard and a screen reader reach.

export const RESULT_FILL: Record<Result, string> = {
  approved: "bg-muted/60",
  refused: "bg-violet",
  asked: "bg-violet/40",
  by_model: "bg-blue",
  sent_back: "bg-blue/50",
  expired: "bg-red",
  withdrawn: "bg-edge/70",
  waiting: "bg-amber-mark",
};

const percentOf = (count: number, most: number) => `${(count / Math.max(most, 1)) * 100}%`;

/** Split by what became of the reviews. `most` is the count that takes the whole length. */
export function TallyBar({ tally, most, upright }: { tally: Tally; most: number; upright?: boolean }) {
  return (
    <span
      className={clsx(
        "flex overflow-hidden",
        upright ? "w-full max-w-12 flex-col-reverse rounded-t-sm" : "h-1.5 rounded-full",
      )}
      style={{ [upright ? "height" : "width"]: tally.total > 0 ? `max(3px, ${percentOf(tally.total, most)})` : 0 }}
    >
      {RESULTS.map((result) => (
        <span key={result} className={RESULT_FILL[result]} style={{ flexGrow: tally.results[result] }} />
      ))}
    </span>
  );
}

type Count = {
  label: ReactNode;
  count: number;
  /** If it counts reviews: the filter that lists them. */
  of?: Filters;
  /** If it counts something else, such as calls: the reviews that go with it, which have a number of their own. */
  related?: Counted;
};

export function CountRows({ rows, bars }: { rows: Count[]; bars?: boolean }) {
  const most = Math.max(...rows.map(({ count }) => count));
  return (
    <dl className="divide-y border-y text-sm">
      {rows.map(({ label, count, of, related }, index) => (
        <div key={index} className="flex min-h-9 items-center gap-3 py-1">
          <dt className={clsx("min-w-0 wrap-anywhere", bars && "w-44")}>
            {label}
            {related && related.count > 0 && (
              <>
                {" "}
                <Figure reviews={related} className="link ml-1 inline-block text-muted text-xs leading-6">
                  {plural(related.count, "review")}
                </Figure>
              </>
            )}
          </dt>
          <dd className={clsx("flex flex-1 items-center justify-end gap-3", count === 0 && "text-muted")}>
            {bars && (
              <span className="flex-1">
                <span className="block h-1.5 rounded-full bg-muted/60" style={{ width: percentOf(count, most) }} />
              </span>
            )}
            <span className="min-w-12 text-right">
              <Figure reviews={{ count, of }} className="link -m-2 p-2">
                {whole(count)}
              </Figure>
            </span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
