import { PlainText } from "@/components/text/agent-text";
import { Marked } from "@/components/text/marked";
import { Checkbox, Input } from "@/components/ui/fields";
import type { Draft } from "@/lib/client/draft";
import type { Question } from "@/lib/contract/reviews";
import type { Card } from "@/lib/contract/timeline";
import { type BodyProps, isOpen, type KindView, STOP } from "./kind";

const questionsOf = (card: Card): Question[] => JSON.parse(card.request_json).questions;

function answersOf({ picked, typed }: Draft, card: Card): string[][] {
  return questionsOf(card).map((_, index) => [
    ...(picked[index] ?? []),
    ...(typed[index]?.trim() ? [typed[index]] : []),
  ]);
}

function Questions({ card, draft, onChange }: BodyProps) {
  const questions = questionsOf(card);
  const open = isOpen(card);
  return (
    <div className="grid grid-cols-1 gap-5 py-2">
      {questions.map(({ text, options, multiple }, index) => {
        const picked = draft.picked[index] ?? [];
        const typed = draft.typed[index] ?? "";
        // A closed question shows what was answered, and sets apart what this person had not sent.
        const shown = open ? picked : (card.review.decision?.answers?.[index] ?? []);
        const givenInWords = open ? [] : shown.filter((answer) => !options.includes(answer));
        const set = (nextPicked: string[], nextTyped: string) =>
          onChange?.({
            picked: questions.map((_, each) => (each === index ? nextPicked : (draft.picked[each] ?? []))),
            typed: questions.map((_, each) => (each === index ? nextTyped : (draft.typed[each] ?? ""))),
          });
        const toggle = (option: string) =>
          picked.includes(option) ? picked.filter((each) => each !== option) : [...picked, option];
        return (
          <fieldset
            key={index}
            data-unanswered={picked.length === 0 && !typed.trim() ? "" : undefined}
            className="min-w-0"
          >
            <legend className={questions.length === 1 && text === card.review.title ? "sr-only" : "mb-1 font-medium"}>
              <PlainText text={text} />
            </legend>
            {[...new Set(options)].map((option) => (
              <Checkbox
                key={option}
                type={multiple ? "checkbox" : "radio"}
                name={`question-${index}`}
                className="max-md:py-2.5"
                disabled={!open || !onChange}
                checked={shown.includes(option)}
                onChange={() => (multiple ? set(toggle(option), typed) : set([option], ""))}
              >
                <Marked text={option} />
              </Checkbox>
            ))}
            {givenInWords.length > 0 && <PlainText text={`Answered: ${givenInWords.join(", ")}`} className="py-1" />}
            {!open && onChange && (picked.length > 0 || typed) && (
              <p className="mt-1.5 text-muted text-xs wrap-anywhere">
                Your answer, which was not sent: <Marked text={picked.join(", ")} />
              </p>
            )}
            {onChange && (open || typed) && (
              <Input
                aria-label={options.length ? "Another answer" : "Your answer"}
                placeholder={options.length ? "Or type another answer" : "Your answer"}
                className="mt-1.5 w-full max-w-md"
                value={typed}
                onChange={(event) => set(multiple ? picked : [], event.target.value)}
              />
            )}
          </fieldset>
        );
      })}
    </div>
  );
}

export const question: KindView = {
  question: (card) =>
    questionsOf(card).length > 1 ? `${card.review.agent} has ${questionsOf(card).length} questions` : card.review.title,
  Body: Questions,
  choices: () => [
    {
      action: "answer",
      key: "1",
      label: "Answer",
      consequence: "The agent goes on with your answer.",
      missing: (draft, card) =>
        draft.note.trim() || answersOf(draft, card).every((answer) => answer.length)
          ? undefined
          : "Answer each question, or write a note.",
      extras: (draft, card) => (answersOf(draft, card).flat().length ? { answers: answersOf(draft, card) } : {}),
    },
    STOP,
  ],
};
