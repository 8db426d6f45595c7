// Whole numbers past 2^53 travel as BigInt, so that an account number is not rounded on its way to or from a person.
// JSON has no hook for that, so each is swapped for a string that no data can hold by chance.
// Not from node:crypto, which the hook has no time to load.
const MARK = `bigint-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

export function stringify(value: unknown): string {
  const text = JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? MARK + item : item));
  return text.includes(MARK) ? text.replace(MARKED, "$1") : text;
}

export function parse(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return !inString && /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token;
  });
  return JSON.parse(marked, (_key, item) =>
    typeof item === "string" && item.startsWith(MARK) ? BigInt(item.slice(MARK.length)) : item,
  );
}
