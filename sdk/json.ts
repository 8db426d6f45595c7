// Whole numbers past 2^53 travel as BigInt, so that an account number is not rounded on its way to or from a person.
// JSON has no hook for that, so each is swapped for a string that no data can hold by chance.
// Not from node:crypto, which the hook has no time to load.
const MARK = `bigint-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

export function stringify(value: unknown): string {
  const text = JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? MARK + item : item));
  return text.includes(MARK) ? text.replace(MARKED, "$1") : text;
}

/** The digits that matter, so that 1.50 and 15e-1 have the same. */
const significand = (number: string) => /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ""))?.[0];

/** Whether a JavaScript number that is read from these digits prints as the same amount. */
export const fitsNumber = (digits: string): boolean => significand(digits) === significand(String(Number(digits)));

const rounded = new WeakMap<object, string>();

/** The digits of a decimal number directly in this object or list that `parse` had to round. */
export const roundedIn = (holder: object): string | undefined => rounded.get(holder);

const isWhole = (digits: string) => /^-?\d+$/.test(digits);

export function parse(text: string): unknown {
  if (!/[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/.test(text)) return JSON.parse(text);
  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || Number.isNaN(Number(token))) return token;
    return (isWhole(token) ? Number.isSafeInteger(Number(token)) : fitsNumber(token)) ? token : `"${MARK}${token}"`;
  });
  return JSON.parse(marked, function (this: object, _key, item) {
    if (typeof item !== "string" || !item.startsWith(MARK)) return item;
    const digits = item.slice(MARK.length);
    if (isWhole(digits)) return BigInt(digits);
    rounded.set(this, digits);
    return Number(digits);
  });
}
