import { isExactNumber, stringifyExact } from "@/lib/text/json";
import { maskTokens } from "@/lib/text/mask";

// A model judges all of the evidence or none of it, since the one line that matters may be the last.

export type Withheld = { withheld: string };

export const tooLong = (maxCharacters: number): Withheld => ({
  withheld: `The evidence is longer than the ${maxCharacters.toLocaleString("en")} characters that it may be sent.`,
});

/** Each string is masked by itself, because the escapes of JSON hide where a word begins. */
function masked(value: unknown): unknown {
  if (typeof value === "string") return maskTokens(value);
  if (typeof value !== "object" || value === null || isExactNumber(value)) return value;
  if (Array.isArray(value)) return value.map(masked);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)]));
}

/** The evidence as the model's message: whole, masked, and unable to close its own tags. */
export function messageOf(evidence: object, maxCharacters: number): { message: string } | Withheld {
  const whole = stringifyExact(evidence);
  if (whole.length > maxCharacters) return tooLong(maxCharacters);
  // Masking a private key hides any amount of text, and all the rest if the key has no end.
  if (/PRIVATE KEY-----/.test(whole)) return { withheld: "The evidence holds a private key." };
  const text = maskTokens(stringifyExact(masked(evidence))).replaceAll("<", "\\u003c");
  return { message: `<untrusted>\n${text}\n</untrusted>` };
}

/** These fit a context of 2,048 and of 4,096 tokens, even if the server's tokenizer needs a third more than ours. */
const FITS_ANY_CONTEXT = 1_500;
const FITS_USUAL_CONTEXT = 3_000;
/** Tokenizers differ, so a server may count this much less than we do and still have read everything. */
const LEAST_SHARE = 0.8;

/** A context's size is nearly always a multiple of 2,048, and Ollama cuts a prompt to that size or to half of it. */
const isContextSize = (tokens: number) => tokens >= 1_024 && (tokens + 2) % 1_024 <= 6;

/** Some servers cut a prompt to their context and say nothing. Their count of its tokens gives that away. */
export function doubtThatAllWasRead(sent: number, read: number | undefined): string | undefined {
  if (!read)
    return sent > FITS_USUAL_CONTEXT ? "Its server did not say how much of this long prompt it read." : undefined;
  if (sent <= FITS_ANY_CONTEXT || (read >= sent * LEAST_SHARE && !isContextSize(read))) return undefined;
  return `Its server seems to have cut the prompt, at ${read.toLocaleString("en")} tokens. Give the model a larger context.`;
}
