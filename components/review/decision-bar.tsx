"use client";

import clsx from "clsx";
import { type ComponentProps, type MouseEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import type { Card } from "@/lib/contract/timeline";
import { AGENT_GONE_TEXT } from "./hearing";
import type { Choice } from "./kinds/kind";
import type { Choosing } from "./use-choice";

/** Each answer has the same place on every card, whatever the other buttons say and whichever of them are missing. */
const COLUMN: Record<Exclude<Choice["key"], "4">, string> = { 1: "col-start-1", 2: "col-start-2", 3: "col-start-3" };

type Props = { card: Card; choices: Choice[]; choosing: Choosing; disabled: boolean; ignoringKeys: boolean };

function describeAnyAnswer({ agent_waiting }: Card["review"], needsOthers: boolean): string {
  if (needsOthers) return "A refusal decides at once, but a yes needs others. There is no undo.";
  return agent_waiting
    ? "The agent acts on your answer at once. There is no undo."
    : "Your answer is kept until the agent returns. There is no undo.";
}

/** The answers. They come last in the card, so that nothing that grows or appears can move them. */
export function DecisionBar({ card, choices, choosing, disabled, ignoringKeys }: Props) {
  const { chosen, missing, chooseByKey, send } = choosing;
  const [hoveredKey, setHoveredKey] = useState<Choice["key"]>();

  function onPress(choice: Choice, event: MouseEvent) {
    // Enter or Space on a focused button is a single key, and no single key decides.
    if (event.detail === 0) chooseByKey(choice.key);
    else if (event.detail === 1) send(choice);
  }

  const { approval, review } = card;
  const needsOthers = approval
    ? approval.waiting_for.some(({ missing }) => missing > 1 || !approval.waits_for_you)
    : review.approvals_required - review.votes.length > 1;
  const described = choices.find(({ key }) => key === hoveredKey) ?? chosen;
  const warning =
    (ignoringKeys &&
      !chosen &&
      "Your typing began before this card was open, so it was ignored. Pause, then type again.") ||
    (described === chosen && missing);
  // What an answer makes the agent do is true only while there is an agent to hear it.
  const consequence = card.agent_gone
    ? AGENT_GONE_TEXT[card.agent_gone].beforeAnswer
    : ((needsOthers && described?.key === "1"
        ? "The agent goes on once this has every approval that it needs."
        : described?.consequence) ?? describeAnyAnswer(review, needsOthers));
  const buttonFor = (choice: Choice, look: Pick<ComponentProps<typeof Button>, "size" | "variant" | "className">) => (
    <Button
      {...look}
      key={choice.key}
      aria-pressed={choice === chosen}
      aria-keyshortcuts={choice.key}
      disabled={disabled}
      onClick={(event) => onPress(choice, event)}
      onPointerEnter={(event) => event.pointerType === "mouse" && setHoveredKey(choice.key)}
      onPointerLeave={() => setHoveredKey(undefined)}
      className={clsx(look.className, choice === chosen && "border-ink ring-1 ring-ink")}
    >
      <Kbd>{choice.key}</Kbd>
      {choice.label}
    </Button>
  );
  // A question decides nothing, and a fourth column would leave a phone no room for the answers' labels.
  const asking = choices.find(({ key }) => key === "4");
  return (
    <>
      <div className="flex items-end gap-2">
        <p aria-live="polite" className={clsx("min-h-4 min-w-0 flex-1 text-xs", warning ? "text-amber" : "text-muted")}>
          {warning || (described?.key === "3" ? described.consequence : consequence)}
        </p>
        {asking && buttonFor(asking, { variant: "quiet", className: "-my-1.5" })}
      </div>
      <div className="grid max-w-136 grid-cols-3 gap-2">
        {choices.map(
          (choice) =>
            choice.key !== "4" &&
            buttonFor(choice, {
              size: "large",
              className: clsx("min-w-0 whitespace-normal! px-1! leading-4", COLUMN[choice.key]),
            }),
        )}
      </div>
    </>
  );
}
