"use client";

// The one place that decides whether a person's key or click may act on a card. The card must be visible, must have
// stood unchanged for a moment, and must be the one on which the typing began.

import { useSearchParams } from "next/navigation";
import { type RefObject, useEffect, useLayoutEffect, useState } from "react";
import { isModified, isTyping, useFreeLetters, useHotkeys } from "@/lib/client/hotkeys";
import { afterKey, isMeantFor, isStray, NO_TYPING, PAUSE_MS } from "@/lib/client/typing";
import type { Card } from "@/lib/contract/timeline";
import { worriesOf } from "./evidence/worries";

/** The second half of a double click must not land on the card that has just replaced the first. */
const SETTLE_MS = 350;

type OpenCard = {
  id: string;
  article: Element | null | undefined;
  /** The query of the address for which it was drawn. */
  query: string;
  seen: boolean;
  settled: boolean;
  onIgnoredKey(): void;
};

// A page has one keyboard and at most one card, and a stretch of typing outlasts the card that it began on.
let open: OpenCard | undefined;
let typing = NO_TYPING;
let cardField: HTMLElement | undefined;

const isDrawn = (element: Element | null | undefined) => Boolean(element?.getClientRects().length);

/** Asked at each key, because the address and the layout change some time before React draws again. */
function seenCard(): OpenCard | undefined {
  const current = open?.query === new URLSearchParams(location.search).toString();
  return open?.seen && current && isDrawn(open.article) ? open : undefined;
}

/** Whether a click may decide the open card now. */
export const isDecidable = () => Boolean(seenCard()?.settled);

const takesKeys = () => Boolean(seenCard()) && isMeantFor(typing, open?.id);

/** For when a person sends an answer or moves on: what they type next is meant for what they see next. */
export function endTyping(): void {
  typing = NO_TYPING;
  cardField = undefined;
}

/** Watches the keyboard for the screen that shows cards, ahead of every shortcut. */
export function useTypingWatch(): void {
  useEffect(() => {
    const leave = new AbortController();
    const first = { capture: true, signal: leave.signal };
    addEventListener("pointerdown", endTyping, first);
    addEventListener("keydown", watchKey, first);
    return () => leave.abort();
  }, []);
}

function watchKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const field = isTyping(target) ? (open?.article?.contains(target) ? "of_card" : "other") : undefined;
  const character = [...(event.key ?? "")].length === 1 && !isModified(event) ? event.key : undefined;
  const fieldGone = cardField && !isDrawn(cardField);
  // No field of a card takes the focus by itself, so someone who types in one has seen its card.
  const seen = field === "of_card" ? open : seenCard();
  typing = afterKey(typing, { at: event.timeStamp, character, field, seenCard: seen?.id, fieldGone });
  cardField = field === "of_card" ? target : undefined;
  // Space presses buttons and scrolls, and a menu or a dialog has keys of its own.
  if (!character?.trim() || field || target.closest("[role=dialog], [role=menu]")) return;
  if (isStray(typing, open?.id)) event.preventDefault();
  if (!isMeantFor(typing, open?.id) && !(typing.aim === "another_field" && /^[jk./?]$/.test(character)))
    open?.onIgnoredKey();
}

/** True once `value` has stayed the same for a moment. An absent value never settles. */
function useSettled(value: string | undefined): boolean {
  const [settledOn, setSettledOn] = useState<string>();
  if (settledOn !== undefined && settledOn !== value) setSettledOn(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setSettledOn(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return value !== undefined && settledOn === value;
}

/** A narrow window keeps the card mounted behind the list. */
function useVisible(part: RefObject<HTMLElement | null>): boolean {
  const [visible, setVisible] = useState(false);
  useEffect(() => {
    const observer = new ResizeObserver(() => setVisible(isDrawn(part.current)));
    if (part.current) observer.observe(part.current);
    return () => observer.disconnect();
  }, [part]);
  return visible;
}

/**
 * What an answer to a card would mean. Someone else's vote for an edit or a grant's terms changes it, and so does the
 * card's closing. So does a preview or a worrying fact, which the harness sends a moment after the card has opened.
 */
export function meaningOf(card: Card): string {
  const { review, edits_json, evidence } = card;
  const extend = review.votes.at(-1)?.extend;
  const worries = worriesOf(card).map(({ text }) => text);
  const terms = review.votes.flatMap(({ grant }) => grant ?? []);
  return JSON.stringify([
    review.status,
    review.actions,
    edits_json,
    Boolean(evidence?.preview),
    worries,
    extend,
    terms,
  ]);
}

/** Registers the open card, given any element inside it. Its buttons stay disabled until it is `settled`. */
export function useAttention(card: Card, part: RefObject<HTMLElement | null>) {
  const { id } = card.review;
  const query = useSearchParams().toString();
  const visible = useVisible(part);
  const seen = useSettled(visible ? id : undefined);
  const settled = useSettled(visible ? meaningOf(card) : undefined);

  const [ignoredKeys, setIgnoredKeys] = useState(0);
  useEffect(() => {
    if (ignoredKeys === 0) return;
    const timer = setTimeout(() => setIgnoredKeys(0), PAUSE_MS + 2_000);
    return () => clearTimeout(timer);
  }, [ignoredKeys]);

  useLayoutEffect(() => {
    const onIgnoredKey = () => setIgnoredKeys((count) => count + 1);
    open = { id, article: part.current?.closest("article"), query, seen, settled, onIgnoredKey };
    return () => {
      open = undefined;
    };
  }, [id, part, query, seen, settled]);
  return { settled, ignoringKeys: ignoredKeys > 0 };
}

/** Binds keys that act on the open card. */
export function useCardKeys(bindings: Record<string, () => void>, enabled = true): void {
  useHotkeys(bindings, () => enabled && takesKeys());
}

/** Hears the letters that are typed at the open card and that nothing has bound. */
export function useCardLetters(handler: () => void, enabled: boolean): void {
  useFreeLetters(handler, () => enabled && takesKeys());
}
