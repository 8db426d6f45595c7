/** Keys that follow each other more closely than this belong to one stretch of typing. */
export const PAUSE_MS = 800;

/** A shortcut that begins no text on a card, and so does not show what a stretch of typing is meant for. */
const STANDS_ALONE = /^[jk1+.?/]$/;

/** What a stretch of typing began on: a card, a field outside any card such as the search, or nothing that could be seen. */
export type Aim = { card: string } | "another_field" | "nothing";

export type Typing = { aim?: Aim; lastKeyAt: number };

export const NO_TYPING: Typing = { lastKeyAt: Number.NEGATIVE_INFINITY };

export type Keystroke = {
  at: number;
  /** The character that the key types, if it types one. */
  character?: string;
  /** The field that it is typed into, if any. */
  field?: "of_card" | "other";
  /** The card that the person can be taken to have seen, if any. */
  seenCard?: string;
  /** The card's field that took the previous key has gone from the screen. */
  fieldGone?: boolean;
};

/** Follows what a person is typing at. Once a stretch has an aim, no card that appears later becomes its aim. */
export function afterKey(typing: Typing, { at, character, field, seenCard, fieldGone }: Keystroke): Typing {
  const earlier = at - typing.lastKeyAt > PAUSE_MS ? undefined : typing.aim;
  const aimed = (aim: Aim | undefined) => ({ aim, lastKeyAt: at });
  if (character && field === "other") return aimed("another_field");
  if (earlier) return aimed(fieldGone ? "nothing" : earlier);
  if (!character || (!field && STANDS_ALONE.test(character))) return aimed(undefined);
  return aimed(seenCard ? { card: seenCard } : "nothing");
}

export const isMeantFor = ({ aim }: Typing, card: string | undefined): boolean =>
  aim === undefined || (typeof aim === "object" && aim.card === card);

/** The rest of a sentence whose card or field has gone. Its letters are no shortcuts of any kind. */
export const isStray = (typing: Typing, card: string | undefined): boolean =>
  typing.aim !== "another_field" && !isMeantFor(typing, card);
