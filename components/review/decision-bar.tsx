"use client";

import clsx from "clsx";
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/states";
import type { Answer } from "@/lib/client/action-types";
import { hasCode } from "@/lib/client/api";
import type { Draft } from "@/lib/client/draft";
import { useFreeLetters, useHotkeys } from "@/lib/client/hotkeys";
import { MAX_NOTE_LENGTH } from "@/lib/contract/limits";
import type { Card } from "@/lib/contract/timeline";
import type { Choice } from "./kinds/kind";

/** The second half of a double click must not land on the card that has just replaced the first. */
const SETTLE_MS = 350;

type Props = {
  card: Card;
  choices: Choice[];
  draft: Draft;
  onChange(changes: Partial<Draft>): void;
  onSend(answer: Answer): void;
  children?: ReactNode;
  sending: boolean;
  error: Error | null;
};

export function DecisionBar({ card, choices, draft, onChange, onSend, sending, error, children }: Props) {
  const noteField = useRef<HTMLTextAreaElement>(null);
  // By action and not by key, so that after an edit or a grant the answer must be chosen anew.
  const [chosenAction, setChosenAction] = useState<Choice["action"]>();
  const [sentUnchosen, setSentUnchosen] = useState(false);
  const [hoveredKey, setHoveredKey] = useState<Choice["key"]>();
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);

  const chosen = choices.find(({ action }) => action === chosenAction);
  const missing = chosen
    ? chosen.missing?.(draft, card)
    : sentUnchosen && "Choose an answer first: Escape, then its number.";
  const toNote = () => noteField.current?.focus();

  function choose(choice: Choice): boolean {
    setChosenAction(choice.action);
    if (!choice.missing?.(draft, card)) return true;
    const needed = noteField.current
      ?.closest("article")
      ?.querySelector<HTMLElement>("[data-unanswered] input, [aria-invalid=true]");
    ((choice.extras && needed) || noteField.current)?.focus();
    return false;
  }

  /** A refusal is followed by its reason, whose digits must not choose something else. */
  function chooseByKey(choice: Choice) {
    choose(choice);
    if (choice.key !== "1") toNote();
  }

  function send(choice: Choice | undefined) {
    setSentUnchosen(!choice);
    if (choice && choose(choice)) onSend({ action: choice.action, note: draft.note, ...choice.extras?.(draft, card) });
  }

  function onPress(choice: Choice, event: MouseEvent) {
    // Enter or Space on a focused button is a single key, and no single key decides.
    if (event.detail === 0) chooseByKey(choice);
    else if (event.detail === 1) send(choice);
  }

  useHotkeys(
    {
      ...Object.fromEntries(choices.map((choice) => [choice.key, () => chooseByKey(choice)])),
      n: toNote,
      "mod+Enter": () => send(chosen),
      Escape: () => setChosenAction(undefined),
    },
    !sending,
  );
  useFreeLetters(toNote, !sending);

  const described = choices.find(({ key }) => key === hoveredKey) ?? chosen;
  return (
    <div className="grid grid-cols-1 gap-2">
      <Failure
        error={error && new Error(`Your answer was not sent. ${error.message}`)}
        onRetry={hasCode(error, "invalid") ? undefined : () => send(chosen)}
      />
      <Textarea
        ref={noteField}
        aria-label="Note to the agent"
        placeholder="Add a note to the agent"
        maxLength={MAX_NOTE_LENGTH}
        className="max-h-40"
        value={draft.note}
        onChange={(event) => onChange({ note: event.target.value })}
      />
      <div className="flex flex-wrap items-center gap-2">
        {choices.map((choice) => (
          <Button
            key={choice.key}
            size="large"
            aria-pressed={choice === chosen}
            aria-keyshortcuts={choice.key}
            disabled={sending || !settled}
            onClick={(event) => onPress(choice, event)}
            onPointerEnter={(event) => event.pointerType === "mouse" && setHoveredKey(choice.key)}
            onPointerLeave={() => setHoveredKey(undefined)}
            className={clsx("max-md:flex-auto max-md:px-2", choice === chosen && "border-ink ring-1 ring-ink")}
          >
            <Kbd>{choice.key}</Kbd>
            {choice.label}
          </Button>
        ))}
        <Button
          variant="primary"
          size="large"
          disabled={!chosen || sending}
          onClick={() => send(chosen)}
          className={clsx("max-md:w-full md:ml-auto", !chosen && "hidden!")}
        >
          {sending ? "Sending…" : "Send"}
          <Kbd>Ctrl ↵</Kbd>
        </Button>
      </div>
      {children}
      <p
        aria-live="polite"
        className={clsx("min-h-4 text-xs", missing && described === chosen ? "text-amber" : "text-muted")}
      >
        {(described === chosen && missing) ||
          described?.consequence ||
          "The agent acts on your answer at once. There is no undo."}
      </p>
    </div>
  );
}
