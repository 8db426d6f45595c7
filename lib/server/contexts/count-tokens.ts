import { setImmediate as letOthersRun } from "node:timers/promises";

/** Text that spells one of the model's control tokens is only text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer takes quadratic time over a stretch with no break in it, so such a stretch is counted in parts. */
const UNBROKEN = /([\p{L}\p{M}]{256}|[^\p{L}\p{N}]{256})/u;

/** Loaded on first use: its tables take a quarter of a second, and tens of megabytes. */
export async function tokenCounter(): Promise<(text: string) => number> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  return (text) => text.split(UNBROKEN).reduce((sum, part) => sum + countTokens(part, AS_TEXT), 0);
}

const PIECE = 8_000;

/** In pieces, so that megabytes hold up no other request. Each cut may add a token. */
export async function countLongText(text: string): Promise<number> {
  const count = await tokenCounter();
  let tokens = 0;
  for (let from = 0; from < text.length; from += PIECE) {
    tokens += count(text.slice(from, from + PIECE));
    await letOthersRun();
  }
  return tokens;
}
