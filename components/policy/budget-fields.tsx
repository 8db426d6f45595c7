import { FieldProblem } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { MAX_AMOUNT, MEASURES } from "@/lib/contract/budgets";
import type { Policy } from "@/lib/contract/policy";
import { MEASURE_TEXT } from "@/lib/wording/budgets";

type Props = { policy: Policy; onChange(changes: Partial<Policy>): void };

export function BudgetFields({ policy: { budgets }, onChange }: Props) {
  return (
    <Section
      title="Budgets"
      about="What each run may spend. Past a budget, the run's next call asks a person, who can extend it or stop the run. Minutes leave out waits for a person."
    >
      <div className="grid max-w-lg grid-cols-3 items-start gap-2">
        {MEASURES.map((measure) => (
          <div key={measure} className="grid grid-cols-1 gap-1">
            <label htmlFor={`budget-${measure}`} className="caption">
              {MEASURE_TEXT[measure].unit}
            </label>
            <Input
              id={`budget-${measure}`}
              type="number"
              min={0}
              max={MAX_AMOUNT[measure]}
              step={measure === "run_tokens" ? 1 : "any"}
              placeholder="None"
              value={budgets?.[measure] ?? ""}
              onChange={({ target }) =>
                onChange({ budgets: { ...budgets, [measure]: target.value ? target.valueAsNumber : undefined } })
              }
            />
            <FieldProblem path={`budgets.${measure}`} />
          </div>
        ))}
      </div>
    </Section>
  );
}
