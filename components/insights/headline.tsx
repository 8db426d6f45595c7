import type { Filters } from "@/lib/client/queue-filter";
import { decidedByPeople, type Insights } from "@/lib/contract/insights";
import { plural } from "@/lib/contract/text";
import { Figure } from "./figure";
import { approvalRate, medianTime, share, whole } from "./words";

export function Headline({ reviews, calls }: Pick<Insights, "reviews" | "calls">) {
  const { expired, waiting } = reviews.results;
  const figures: [label: string, value: string, detail: string, of: Filters][] = [
    ["Reviews", whole(reviews.total), `${whole(waiting)} still waiting`, {}],
    ["Approved", approvalRate(reviews), `of ${plural(decidedByPeople(reviews), "decision")}`, { result: "approved" }],
    ["Time to decide", medianTime(reviews), "median, from opening", { from_seconds: "0" }],
    ["Expired", whole(expired), "nobody answered", { result: "expired" }],
    [
      "Calls passed unasked",
      share(calls.routine + calls.granted + calls.unsupervised, calls.total),
      `${plural(calls.held, "call")} held`,
      { about: "calls" },
    ],
  ];
  return (
    <ul aria-label="In short" className="-m-2 grid grid-cols-2 gap-y-1 sm:grid-cols-3 lg:grid-cols-5">
      {figures.map(([label, value, detail, of]) => (
        <li key={label}>
          <Figure of={of} className="grid gap-0.5 rounded-md! p-2 hover:bg-fill">
            <span className="caption">{label}</span> <span className="font-semibold text-xl">{value}</span>{" "}
            <span className="link text-muted text-xs">{detail}</span>
          </Figure>
        </li>
      ))}
    </ul>
  );
}
