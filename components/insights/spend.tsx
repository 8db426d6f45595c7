import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import { type Spend, type Spent, tokensOf } from "@/lib/contract/spend";
import { plural } from "@/lib/text/plain";
import { dollars, tokenCount } from "@/lib/wording/amounts";
import { ColumnChart } from "./column-chart";
import { costText, stretch, whole } from "./words";

/** Where no price is known at all, bars compare tokens. */
const measureFor = ({ total }: Spend) =>
  total.known_cost_usd > 0
    ? { of: (spent: Spent) => spent.known_cost_usd, text: dollars }
    : { of: tokensOf, text: tokenCount };

function ByDay({ spend }: { spend: Spend }) {
  const measure = measureFor(spend);
  const most = Math.max(...spend.by_day.map(measure.of));
  return (
    <ColumnChart top={measure.text(most)} labels={spend.by_day.map(({ day }) => stretch(day))} name="Spend by day">
      {spend.by_day.map((spent) => {
        const label = `${stretch(spent.day)}: ${costText(spent)}, ${tokenCount(tokensOf(spent))} tokens`;
        return (
          <li key={spent.day} title={label} className="flex min-w-0 flex-1 items-end justify-center hover:bg-fill">
            <span className="sr-only">{label}</span>
            {tokensOf(spent) > 0 && (
              <span
                className={clsx(
                  "w-full max-w-12 rounded-t-sm",
                  spent.cost_usd === null ? "bg-amber-mark" : "bg-muted/60",
                )}
                style={{ height: `max(3px, ${(measure.of(spent) / most) * 100}%)` }}
              />
            )}
          </li>
        );
      })}
    </ColumnChart>
  );
}

type Row = { key: string; label: ReactNode; spent: Spent };

function SpendTable({ heading, rows }: { heading: string; rows: Row[] }) {
  return (
    <table className="w-full table-fixed text-right text-sm">
      <thead className="caption">
        <tr className="border-b *:pb-1.5 *:font-medium">
          <th className="text-left">{heading}</th>
          <th className="w-14">In</th>
          <th className="w-14">Out</th>
          <th className="w-22">Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, label, spent }) => (
          <tr key={key} className="border-b">
            <th scope="row" className="py-2 pr-2 text-left font-normal wrap-anywhere">
              {label}
            </th>
            {[spent.input_tokens, spent.output_tokens].map((tokens, index) => (
              <td key={index} title={`${whole(tokens)} tokens`} className="text-soft">
                {tokenCount(tokens)}
              </td>
            ))}
            <td className="py-2">
              {spent.cost_usd === null && spent.known_cost_usd > 0 ? (
                <>
                  {dollars(spent.known_cost_usd)} <span className="block text-muted text-xs">+ unknown</span>
                </>
              ) : (
                costText(spent)
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function SpendSection({ spend }: { spend: Spend }) {
  const project = useProject();
  const { total, by_day, by_agent, by_run, unpriced_models } = spend;
  if (total.runs === 0) return <Section title="Spend" about="No agent reported its tokens in this period." />;
  const agents = by_agent.map((spent) => ({ key: spent.agent, label: spent.agent, spent }));
  const runs = by_run.map((spent) => ({
    key: spent.run_id,
    spent,
    label: (
      <>
        <Link href={paths.run(project, spent.run_id)} prefetch={false} className="link line-clamp-2 underline-offset-2">
          {spent.title}
        </Link>
        <span className="block truncate text-muted text-xs">{spent.agent}</span>
      </>
    ),
  }));
  return (
    <Section title="Spend" about="The tokens that agents reported, at list prices. Days are in UTC.">
      <p className="text-sm text-soft">
        <strong className="mr-1 font-semibold text-ink text-xl">{costText(total)}</strong> for{" "}
        {tokenCount(total.input_tokens)} tokens in and {tokenCount(total.output_tokens)} out, in{" "}
        {plural(total.runs, "run")}
      </p>
      {by_day.length > 1 && (
        <div className="pt-2">
          <ByDay spend={spend} />
        </div>
      )}
      {unpriced_models.length > 0 && (
        <p className="text-soft text-xs wrap-anywhere">
          <span className="mr-1.5 inline-block size-2 rounded-xs bg-amber-mark" />
          No price is known for {unpriced_models.join(", ")}. Those tokens are counted, and their cost is not.
        </p>
      )}
      <div className="grid grid-cols-1 items-start gap-x-10 gap-y-6 pt-3 lg:grid-cols-2">
        <SpendTable heading={total.agents > agents.length ? "Most costly agents" : "Agent"} rows={agents} />
        <SpendTable heading={total.runs > runs.length ? "Most costly runs" : "Run"} rows={runs} />
      </div>
    </Section>
  );
}
