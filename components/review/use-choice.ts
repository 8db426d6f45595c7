"use client";

import { useState } from "react";
import type { Answer } from "@/lib/client/action-types";
import type { Draft } from "@/lib/client/draft";
import type { Card } from "@/lib/contract/timeline";
import { endTyping, isDecidable, meaningOf, useCardKeys } from "./attention";
import type { Choice } from "./kinds/kind";

type Options = {
  card: Card;
  /** None once the card has closed. */
  choices: Choice[];
  draft: Draft;
  sending: boolean;
  onSend(answer: Answer): void;
  toNote(): void;
  /** Moves to the field that an answer still lacks. Returns whether there is one. */
  toMissing(): boolean;
};

/** Choosing an answer and sending it, by key or by button. */
export function useChoice({ card, choices, draft, sending, onSend, toNote, toMissing }: Options) {
  // By action and not by key, so that after an edit, a grant or another person's edit the answer must be chosen anew.
  const [picked, setPicked] = useState<{ action: Choice["action"]; meaning: string; voted: boolean }>();
  const [sentUnchosen, setSentUnchosen] = useState(false);
  // A vote that has been counted must not look as if it were still to be sent.
  const stands = picked?.meaning === meaningOf(card) && picked.voted === card.you.voted;
  const chosen = choices.find(({ action }) => stands && action === picked.action);

  /** Returns whether the answer is ready to be sent. */
  function choose(choice: Choice): boolean {
    if (!isDecidable()) return false;
    setPicked({ action: choice.action, meaning: meaningOf(card), voted: card.you.voted });
    if (!choice.missing?.(draft, card)) return true;
    if (!(choice.extras && toMissing())) toNote();
    return false;
  }

  /** A refusal is followed by its reason, whose digits must not choose something else, even if the card has just closed. */
  function chooseByKey(key: Choice["key"]) {
    const choice = choices.find((each) => each.key === key);
    if (choice) choose(choice);
    if (key !== "1") toNote();
  }

  function send(choice: Choice | undefined) {
    setSentUnchosen(!choice);
    if (!choice || !choose(choice)) return;
    endTyping();
    onSend({ action: choice.action, note: draft.note, ...choice.extras?.(draft, card) });
  }

  useCardKeys(
    {
      1: () => chooseByKey("1"),
      2: () => chooseByKey("2"),
      3: () => chooseByKey("3"),
      4: () => choices.some(({ key }) => key === "4") && chooseByKey("4"),
      "mod+Enter": () => send(chosen),
      Escape: () => setPicked(undefined),
    },
    !sending,
  );

  const missing = chosen
    ? chosen.missing?.(draft, card)
    : sentUnchosen
      ? "Choose an answer first: Escape, then its number."
      : undefined;
  return { chosen, missing, hadChosen: picked !== undefined, chooseByKey, send };
}

export type Choosing = ReturnType<typeof useChoice>;
