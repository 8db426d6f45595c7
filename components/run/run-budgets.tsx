import clsx from "clsx";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { isPast, type RunBudget } from "@/lib/contract/budgets";
import type { Run } from "@/lib/contract/runs";
import { describeAmount, describeSpending, GAP_TEXT, MEASURE_TEXT } from "@/lib/wording/budgets";

function noteOn(budget: RunBudget, run: Run, inPilot: boolean): string {
  const { measure, limit, base, not_enforced } = budget;
  if (inPilot) return "Not enforced during the pilot.";
  if (run.mode === "unsupervised") return "Not enforced, since the run is unsupervised.";
  if (isPast(budget))
    return run.status === "running" ? "Past its budget, so calls wait for a person." : "Past its budget.";
  if (not_enforced) return GAP_TEXT[not_enforced];
  return limit > base ? `Extended from ${describeAmount(measure, base)}.` : "";
}

function BudgetMeter({ budget, run }: { budget: RunBudget; run: Run }) {
  const { measure, spent, limit, not_enforced } = budget;
  const inPilot = useResource(resources.overview()).data?.pilot === true;
  const isUnknown = not_enforced !== null && spent === 0;
  return (
    <li className="grid grid-cols-1 content-start gap-1">
      <p className="flex flex-wrap items-baseline justify-between gap-x-2">
        <span className="caption first-letter:uppercase">{MEASURE_TEXT[measure].name} budget</span>
        <span className="text-sm tabular-nums">
          {isUnknown ? describeAmount(measure, limit) : describeSpending(budget)}
        </span>
      </p>
      <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-edge/40">
        <div
          className={clsx("h-full", isPast(budget) ? "bg-amber" : "bg-blue")}
          style={{ width: `${Math.min(spent / limit, 1) * 100}%` }}
        />
      </div>
      <p className="text-muted text-xs empty:hidden">{noteOn(budget, run, inPilot)}</p>
    </li>
  );
}

/** What a run has spent against each of its project's budgets. */
export function RunBudgets({ run }: { run: Run }) {
  if (!run.budgets) return null;
  return (
    <ul aria-label="Budgets" className="grid grid-cols-1 gap-x-6 gap-y-3 py-2 sm:grid-cols-3">
      {run.budgets.map((budget) => (
        <BudgetMeter key={budget.measure} budget={budget} run={run} />
      ))}
    </ul>
  );
}
