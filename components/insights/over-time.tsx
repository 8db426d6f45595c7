import clsx from "clsx";
import type { Insights, Tally } from "@/lib/contract/insights";
import { RESULTS } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { RESULT_TEXT } from "@/lib/wording/labels";
import { RESULT_FILL, TallyBar } from "./bars";
import { Figure } from "./figure";
import { stretch, whole } from "./words";

const resultsIn = ({ results }: Tally) => RESULTS.filter((result) => results[result] > 0);

export function OverTime({ over_time: steps, reviews }: Pick<Insights, "over_time" | "reviews">) {
  const most = Math.max(...steps.map(({ tally }) => tally.total));
  const labelEvery = steps.length <= 7 ? 1 : Math.ceil(steps.length / 6);
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex gap-2 text-muted text-xs">
        <div aria-hidden className="-mt-2 flex h-44 flex-col justify-between text-right">
          <span>{whole(most)}</span>
          <span>0</span>
        </div>
        <div className="min-w-0 flex-1">
          <ol className={clsx("flex h-40 border-y", steps.length <= 31 ? "gap-0.5 md:gap-1" : "md:gap-px")}>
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
          </ol>
          <div aria-hidden className="mt-1 flex">
            {steps.map(({ since, until }, index) => (
              <span
                key={since}
                className={clsx("flex min-w-0 flex-1 whitespace-nowrap", labelEvery === 1 && "justify-center")}
              >
                {index % labelEvery === 0 && stretch(since, until)}
              </span>
            ))}
          </div>
        </div>
      </div>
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
