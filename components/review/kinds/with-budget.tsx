"use client";

import { Gauge } from "lucide-react";
import { useId } from "react";
import { Input } from "@/components/ui/fields";
import type { Draft } from "@/lib/client/draft";
import { type Budgets, extendedLimit, MAX_AMOUNT, type RunBudget, stillToExtend } from "@/lib/contract/budgets";
import type { CallRequest } from "@/lib/contract/calls";
import type { Card } from "@/lib/contract/timeline";
import { describeAmount, describeSpending, MEASURE_TEXT } from "@/lib/wording/budgets";
import { type BodyProps, type Choice, type KindView, requestOf } from "./kind";

const shownBudgets = (card: Card) => requestOf<CallRequest>(card).over_budget ?? [];

/** Each budget that a yes would extend. `amount` is absent while what was typed is not one. */
function extensionsOf(draft: Draft, card: Card) {
  // Two votes count together only if they give the same amounts.
  const voted = card.review.votes.at(-1)?.extend;
  return stillToExtend(shownBudgets(card), card.run.budgets ?? []).map((budget) => {
    const { measure, base } = budget;
    const typed = draft.extend?.[measure] ?? String(voted?.[measure] ?? base);
    const number = Number(typed);
    const fits = number > 0 && number <= MAX_AMOUNT[measure] && (measure !== "run_tokens" || Number.isInteger(number));
    return { budget, typed, amount: fits ? number : undefined };
  });
}

type FieldProps = { budget: RunBudget; typed: string; amount: number | undefined; onType(text: string): void };

function ExtensionField({ budget, typed, amount, onType }: FieldProps) {
  const id = useId();
  const { measure } = budget;
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm">
      <label htmlFor={id} className="flex items-center gap-1.5">
        <Gauge className="size-3.5 text-muted" />
        {MEASURE_TEXT[measure].unit} to add
      </label>
      <Input
        id={id}
        type="number"
        min={0}
        step={measure === "run_tokens" ? 1 : "any"}
        className="w-32"
        aria-invalid={amount === undefined}
        aria-describedby={`${id}-result`}
        value={typed}
        onChange={({ target }) => onType(target.value)}
      />
      <span id={`${id}-result`} className="text-muted text-xs">
        Used {describeSpending(budget)}.
        {amount !== undefined && ` Asks again past ${describeAmount(measure, extendedLimit(budget, amount))}.`}
      </span>
    </div>
  );
}

function Extensions({ card, draft, onChange }: BodyProps) {
  const extensions = extensionsOf(draft, card);
  if (extensions.length === 0 && shownBudgets(card).length > 0)
    return <p className="text-muted text-sm">The budget has changed since this card opened, so a yes adds nothing.</p>;
  return extensions.map((extension) => (
    <ExtensionField
      key={extension.budget.measure}
      {...extension}
      onType={(text) => onChange?.({ extend: { ...draft.extend, [extension.budget.measure]: text } })}
    />
  ));
}

function extendingChoice(yes: Choice, draft: Draft, card: Card): Choice {
  const extensions = extensionsOf(draft, card);
  if (extensions.length === 0) return yes;
  const chosen = extensions.filter(({ budget, amount }) => amount !== budget.base);
  const extend: Budgets = Object.fromEntries(chosen.map(({ budget, amount }) => [budget.measure, amount]));
  return {
    ...yes,
    label: yes.action === "continue" ? "Extend and allow" : yes.label,
    consequence: `${yes.consequence} Extends the run's budget.`,
    missing: (...given) =>
      chosen.some(({ amount }) => amount === undefined)
        ? "Give an amount above 0 to add to the budget."
        : yes.missing?.(...given),
    extras: (...given) => ({ ...yes.extras?.(...given), ...(chosen.length > 0 && { extend }) }),
  };
}

/** A view of a held call whose yes also extends the budgets that its run is past. */
export const withBudget = (view: KindView): KindView => ({
  ...view,
  question: (card) =>
    card.review.reasons[0] === "over_budget" ? "Extend this run's budget, and allow this call?" : view.question(card),
  Options: (props) => (
    <>
      <Extensions {...props} />
      {view.Options && <view.Options {...props} />}
    </>
  ),
  choices: (draft, card) =>
    view.choices(draft, card).map((choice) => (choice.key === "1" ? extendingChoice(choice, draft, card) : choice)),
});
