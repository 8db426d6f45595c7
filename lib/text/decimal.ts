import Big from "big.js";
import { isExactNumber, stringifyExact } from "./json";

/** "0500" is left out, since a program may read it as octal, or as an id. */
const PLAIN_DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** Adding 1e999999999 to 1 would take a gigabyte. */
const MAX_DIGITS = 100;

/** The exact value of a JSON number, or of a string such as "4800.50". Nothing, for anything else. */
export function toDecimal(value: unknown): Big | undefined {
  const isNumber = Number.isFinite(value) || isExactNumber(value);
  const digits = isNumber ? stringifyExact(value) : typeof value === "string" ? value : "";
  if (digits.length > MAX_DIGITS || !(isNumber || PLAIN_DECIMAL.test(digits))) return undefined;
  const decimal = new Big(digits);
  return Math.abs(decimal.e) <= MAX_DIGITS ? decimal : undefined;
}

/** Groups the digits as text, so that nothing is rounded. */
export const withThousands = (digits: string): string =>
  digits.replace(/^(-?)(\d{4,30})(?=\.|$)/, (_, sign, whole) => sign + BigInt(whole).toLocaleString("en"));
