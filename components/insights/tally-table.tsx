import type { Filters } from "@/lib/client/queue-filter";
import type { Tally } from "@/lib/contract/insights";
import { TallyBar } from "./bars";
import { Figure } from "./figure";
import { approvalRate, medianTime, NO_FIGURE, whole } from "./words";

type Row = { label: string; tally: Tally; of: Filters };

export function TallyTable({ heading, rows }: { heading: string; rows: Row[] }) {
  const most = Math.max(...rows.map(({ tally }) => tally.total));
  return (
    <table className="w-full table-fixed text-right text-sm">
      <thead className="caption">
        <tr className="border-b *:pb-1.5 *:font-medium">
          <th className="text-left">{heading}</th>
          <th className="w-15">Reviews</th>
          <th className="w-18">Approved</th>
          <th className="w-14">Median</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, tally, of }) => {
          const cell = (text: string, more: Filters = {}) => (
            <td>
              {text === NO_FIGURE ? (
                <span className="text-muted">{text}</span>
              ) : (
                <Figure of={{ ...of, ...more }} className="link -m-2 p-2">
                  {text}
                </Figure>
              )}
            </td>
          );
          return (
            <tr key={label} className="border-b">
              <th scope="row" className="py-2 pr-2 text-left font-normal">
                <span className="mb-1 line-clamp-2 wrap-anywhere" title={label}>
                  {label}
                </span>
                <TallyBar tally={tally} most={most} />
              </th>
              {cell(whole(tally.total))}
              {cell(approvalRate(tally), { result: tally.results.approved > 0 ? "approved" : "refused" })}
              {cell(medianTime(tally), { from_seconds: "0" })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
