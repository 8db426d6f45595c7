import clsx from "clsx";
import type { Insights, Tally } from "@/lib/contract/insights";
import { RESULTS } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { RESULT_TEXT } from "@/lib/wording/labels";
import { RESULT_FILL, TallyBar } from "./bars";
import { ColumnChart } from "./column-chart";
import { Figure } from "./figure";
import { stretch, whole } from "./words";

const resultsIn = ({ results }: Tally) => RESULTS.filter((result) => results[result] > 0);

export function OverTime({ over_time: steps, reviews }: Pick<Insights, "over_time" | "reviews">) {
  const most = Math.max(...steps.map(({ tally }) => tally.total));
  return (
    <div className="grid grid-cols-1 gap-3">
      <ColumnChart
        name="Reviews by time"
        top={whole(most)}
        labels={steps.map(({ since, until }) => stretch(since, until))}
      >
        {steps.map(({ since, until, tally }) => {
          const parts = resultsIn(tally).map(
            (result) => `${whole(tally.results[result])} ${RESULT_TEXT[result].toLowerCase()}`,
          );
          const label = `${stretch(since, until)}: ${plural(tally.total, "review")}; ${parts.join(", ")}`;
          return (
            <li key={since} className="flex min-w-0 flex-1">
              {tally.total > 0 && (
                <Figure
                  reviews={{ count: tally.total, of: { since, until } }}
                  aria-label={label}
                  title={label}
                  className="flex flex-1 items-end justify-center hover:bg-fill"
                >
                  <TallyBar upright tally={tally} most={most} />
                </Figure>
              )}
            </li>
          );
        })}
      </ColumnChart>
      <ul className="flex flex-wrap gap-x-4 text-xs">
        {resultsIn(reviews).map((result) => (
          <li key={result}>
            <Figure
              reviews={{ count: reviews.results[result], of: { result } }}
              className="flex h-6 items-center gap-1.5 text-soft hover:text-ink"
            >
              <span className={clsx("size-2 rounded-xs", RESULT_FILL[result])} />
              {RESULT_TEXT[result]} <span className="link text-ink">{whole(reviews.results[result])}</span>
            </Figure>
          </li>
        ))}
      </ul>
    </div>
  );
}
