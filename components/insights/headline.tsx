import type { ReactNode } from "react";
import type { Insights } from "@/lib/contract/insights";
import { plural } from "@/lib/text/plain";
import { allOf, type Counted, decidedOf, Figure, withResult } from "./figure";
import { approvalRate, medianTime, share, whole } from "./words";

export function Tile({
  label,
  value,
  reviews,
  children,
}: {
  label: string;
  value: string;
  reviews?: Counted;
  children: ReactNode;
}) {
  return (
    <li className="grid content-start gap-0.5">
      <span className="caption">{label}</span>{" "}
      <span className="font-semibold text-xl">
        {reviews ? (
          <Figure reviews={reviews} className="link -mx-2 px-2">
            {value}
          </Figure>
        ) : (
          value
        )}
      </span>{" "}
      <span className="text-muted text-xs leading-6 *:inline-block">{children}</span>
    </li>
  );
}

export function Headline({ reviews, calls }: Pick<Insights, "reviews" | "calls">) {
  const all = { tally: reviews, of: {} };
  const [waiting, expired, decided] = [withResult(all, "waiting"), withResult(all, "expired"), decidedOf(all)];
  return (
    <ul aria-label="In short" className="grid grid-cols-2 gap-4 sm:grid-cols-3 lg:grid-cols-5">
      <Tile label="Reviews" value={whole(reviews.total)} reviews={allOf(all)}>
        <Figure reviews={waiting}>{whole(waiting.count)} still waiting</Figure>
      </Tile>
      <Tile label="Approved" value={approvalRate(reviews)} reviews={withResult(all, "approved")}>
        <Figure reviews={decided}>of {plural(decided.count, "decision")}</Figure>
      </Tile>
      <Tile label="Time to decide" value={medianTime(reviews)} reviews={decided}>
        median, from opening
      </Tile>
      <Tile label="Expired" value={whole(expired.count)} reviews={expired}>
        nobody answered
      </Tile>
      <Tile
        label="Passed without asking"
        value={share(calls.routine + calls.granted + calls.unsupervised, calls.total)}
      >
        of {plural(calls.total, "call")}
      </Tile>
    </ul>
  );
}
