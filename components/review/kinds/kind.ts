import type { ComponentType } from "react";
import type { Answer } from "@/lib/client/action-types";
import type { Draft } from "@/lib/client/draft";
import type { Action } from "@/lib/contract/reviews";
import type { Card } from "@/lib/contract/timeline";
import { parseExact } from "@/lib/text/json";

export type Choice = {
  action: Action;
  /** 1 goes on, 2 sends back, 3 stops, on every kind of card. 4 asks the agent. */
  key: "1" | "2" | "3" | "4";
  label: string;
  consequence: string;
  /** What the person must still supply, if anything. */
  missing?(draft: Draft, card: Card): string | undefined;
  /** What is sent besides the action and the note. */
  extras?(draft: Draft, card: Card): Partial<Answer>;
};

export type BodyProps = {
  card: Card;
  draft: Draft;
  /** Absent for someone who may not decide. A closed card has it too, so that a field in use stays as it is. */
  onChange?: (changes: Partial<Draft>) => void;
};

/** The browser's half of a review kind. */
export type KindView = {
  /** A risk to name among the reasons. */
  hazard?(card: Card): string | undefined;
  question(card: Card): string;
  Body: ComponentType<BodyProps>;
  /** Shown in the decision bar, above the note. */
  Options?: ComponentType<BodyProps>;
  choices(draft: Draft, card: Card): Choice[];
};

export const isOpen = ({ review }: Card) => review.status === "pending";

/** For a supervisor, who may always refuse. */
export const mayApprove = ({ you, approval }: Card) => !you.barred && (approval?.you_may_approve ?? true);

export const editLabel = (card: Card) => (isOpen(card) ? "Your edit" : "Your edit, not sent");

export const STOP: Choice = {
  action: "stop",
  key: "3",
  label: "Stop run",
  consequence: "Ends the run. Only a person can reopen it.",
};

export const ABORT: Choice = {
  action: "abort",
  key: "3",
  label: "Abort",
  consequence: "Ends the run and keeps its work. It can be resumed at this gate.",
};

const parsed = new WeakMap<Card, unknown>();

/** Parsed once for each card, since a request can be megabytes and the card is drawn at every keystroke. */
export function requestOf<Request>(card: Card): Request {
  if (!parsed.has(card)) parsed.set(card, parseExact(card.request_json));
  return parsed.get(card) as Request;
}
