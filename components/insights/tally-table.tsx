import { TallyBar } from "./bars";
import { allOf, type Counted, decidedOf, Figure, type Group, withResult } from "./figure";
import { approvalRate, medianTime, NO_FIGURE, whole } from "./words";

type Row = Group & { label: string };

function Cell({ text, reviews }: { text: string; reviews: Counted }) {
  return (
    <td className={text === NO_FIGURE ? "text-muted" : undefined}>
      <Figure reviews={reviews} className="link -m-2 p-2">
        {text}
      </Figure>
    </td>
  );
}

export function TallyTable({ heading, rows }: { heading: string; rows: Row[] }) {
  const most = Math.max(...rows.map(({ tally }) => tally.total));
  return (
    <table className="w-full table-fixed text-right text-sm">
      <thead className="caption">
        <tr className="border-b *:pb-1.5 *:font-medium">
          <th className="text-left">{heading}</th>
          <th className="w-15">Reviews</th>
          <th className="w-18">Approved</th>
          <th className="w-16">Median</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const { label, tally } = row;
          return (
            <tr key={label} className="border-b">
              <th scope="row" className="py-2 pr-2 text-left font-normal">
                <span className="mb-1 line-clamp-2 wrap-anywhere" title={label}>
                  {label}
                </span>
                <TallyBar tally={tally} most={most} />
              </th>
              <Cell text={whole(tally.total)} reviews={allOf(row)} />
              <Cell text={approvalRate(tally)} reviews={withResult(row, "approved")} />
              <Cell text={medianTime(tally)} reviews={decidedOf(row)} />
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
