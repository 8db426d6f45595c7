import { maskTokens } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";

/** Reasons in the number and length that the server takes. Git's errors can quote an address or a setting. */
export const asSentences = (reasons: string[]): string[] =>
  [...new Set(reasons)].slice(0, 20).map((reason) => oneLine(maskTokens(reason), 480));
