import type { CardPeople } from "@/lib/contract/collaboration";
import type { Card } from "@/lib/contract/timeline";

export type TeamCardProps = { card: Card; people: CardPeople };

/** A page shows one card at a time, so its fields can have fixed ids. */
export const PART_IDS = { thread: "card-thread", comment: "card-comment", handOver: "card-hand-over" };

export const focusPart = (part: keyof typeof PART_IDS): void => document.getElementById(PART_IDS[part])?.focus();

export const mayBeHandedOver = ({ card, people }: TeamCardProps): boolean =>
  card.review.status === "pending" &&
  (card.review.assignee !== null || people.colleagues.filter(({ may_decide }) => may_decide).length > 1);
