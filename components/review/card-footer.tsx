"use client";

import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/states";
import type { Answer } from "@/lib/client/action-types";
import { isUnconfirmed } from "@/lib/client/actions";
import { hasCode } from "@/lib/client/api";
import { type Draft, holdsWork } from "@/lib/client/draft";
import { MAX_NOTE_LENGTH } from "@/lib/contract/limits";
import type { Card } from "@/lib/contract/timeline";
import { Approvers } from "./approvers";
import { useCardLetters } from "./attention";
import { DecisionBar } from "./decision-bar";
import { isOpen, type KindView, mayApprove } from "./kinds/kind";
import { Receipt, ReceiptButtons, type ReceiptLinks, TooLate } from "./receipt";
import { useChoice } from "./use-choice";
import type { Decide } from "./use-decide";
import { Votes } from "./votes";

type Props = ReceiptLinks & {
  card: Card;
  view: KindView;
  draft: Draft;
  onChange(changes: Partial<Draft>): void;
  decide: Decide;
  settled: boolean;
  ignoringKeys: boolean;
};

/** The foot of a card, for someone who may decide. One note field serves the open and the closed card, so it keeps the focus. */
export function CardFooter({ card, view, draft, onChange, decide, settled, ignoringKeys, ...links }: Props) {
  const { review, you } = card;
  const { sending, error } = decide;
  const open = isOpen(card);
  const noteField = useRef<HTMLTextAreaElement>(null);
  const [writing, setWriting] = useState(false);

  function toNote() {
    flushSync(() => setWriting(true));
    noteField.current?.focus();
  }
  function toMissing() {
    const article = noteField.current?.closest("article");
    const needed = article?.querySelector<HTMLElement>("[data-unanswered] input, [aria-invalid=true]");
    needed?.focus();
    return Boolean(needed);
  }

  const choices = open
    ? view
        .choices(draft, card)
        .filter(({ action, key }) => review.actions.includes(action) && (key !== "1" || mayApprove(card)))
    : [];
  function onSend(answer: Answer) {
    setWriting(false);
    decide.send(answer);
  }
  const choosing = useChoice({ card, choices, draft, sending, onSend, toNote, toMissing });
  // On a closed card too: someone who starts a note just as it closes must not be typing shortcuts.
  const takesNote = !sending && (open || !decide.answered);
  useCardLetters(toNote, takesNote);

  const overtaken = !open && !sending && !decide.answered;
  const hasUnsentNote = draft.note !== "" && draft.note !== review.decision?.note;
  const hasUnsentWork = hasUnsentNote || holdsWork({ ...draft, note: "" });
  const tooLate = overtaken && (error !== null || hasUnsentWork || writing || (choosing.hadChosen && !you.voted));
  const send = () => choosing.send(choosing.chosen);
  return (
    <div className="grid grid-cols-1 gap-2">
      {tooLate && <TooLate review={review} sent={error !== null} />}
      {open ? (
        <div className="grid max-h-[30dvh] grid-cols-1 gap-2 overflow-y-auto empty:hidden -m-1 p-1 short:max-h-none">
          <Failure
            error={
              error &&
              new Error(
                `Your answer ${isUnconfirmed(error) ? "may not have arrived" : "was not sent"}. ${error.message}`,
              )
            }
            onRetry={hasCode(error, "invalid") ? undefined : send}
          />
          {card.approval ? <Approvers card={card} approval={card.approval} /> : <Votes card={card} />}
          {view.Options && mayApprove(card) && <view.Options card={card} draft={draft} onChange={onChange} />}
        </div>
      ) : (
        <Receipt card={card} />
      )}
      {(open || (!decide.answered && (writing || hasUnsentNote))) && (
        <div className="flex flex-wrap items-end gap-x-2">
          {overtaken && <p className="caption mb-1 w-full">Your note, which was not sent</p>}
          <Textarea
            ref={noteField}
            aria-label="Note to the agent"
            placeholder={open ? "Add a note to the agent" : undefined}
            maxLength={MAX_NOTE_LENGTH}
            readOnly={sending}
            className="max-h-40 min-w-0 flex-1"
            value={draft.note}
            onFocus={() => setWriting(true)}
            onChange={(event) => onChange({ note: event.target.value })}
          />
          {choosing.chosen && (
            <Button
              variant="primary"
              size="large"
              className="h-10.5! md:h-9.5!"
              disabled={sending || !settled}
              onClick={send}
            >
              {sending ? "Sending…" : "Send"}
              <Kbd>Ctrl ↵</Kbd>
            </Button>
          )}
        </div>
      )}
      {open ? (
        <DecisionBar
          card={card}
          choices={choices}
          choosing={choosing}
          disabled={sending || !settled}
          ignoringKeys={ignoringKeys}
        />
      ) : (
        <ReceiptButtons card={card} settled={settled} offerStop={tooLate} {...links} />
      )}
    </div>
  );
}
