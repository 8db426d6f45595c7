import { randomInt } from "node:crypto";

/** No vowels, so that a code spells no word, and no digits to mistake for letters. Eight of them hold 34 bits. */
const LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

/** A code as it is shown, from whatever case, spaces and dashes it was typed with. */
export function tidyUserCode(typed: string): string {
  const letters = typed.toUpperCase().replace(/[^A-Z\d]/g, "");
  return `${letters.slice(0, 4)}-${letters.slice(4)}`;
}

export const newUserCode = (): string =>
  tidyUserCode(Array.from({ length: 8 }, () => LETTERS[randomInt(LETTERS.length)]).join(""));
