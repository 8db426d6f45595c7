import { parse } from "lossless-json";

/** Bounds the work on a reply that is full of braces. */
const MAX_TRIES = 50;

function objectAt(text: string, start: number): { value: unknown; end: number } | undefined {
  let end = text.indexOf("}", start);
  for (let tries = 0; end !== -1 && tries < MAX_TRIES; tries++, end = text.indexOf("}", end + 1)) {
    try {
      // Unlike JSON.parse, this refuses a field that is given twice with different values.
      return { value: parse(text.slice(start, end + 1), null, Number), end };
    } catch {}
  }
  return undefined;
}

/** The one JSON object in a model's text, which may also hold reasoning, a code fence or prose. */
export function findJsonObject(content: string): unknown {
  const text = content.slice(content.lastIndexOf("</think>") + 1);
  if (text.includes("<think>")) throw new Error("Its reply ended while it was still thinking.");
  const found = new Map<string, unknown>();
  let start = text.indexOf("{");
  for (let tries = 0; start !== -1 && tries < MAX_TRIES; tries++) {
    const object = objectAt(text, start);
    if (object) found.set(JSON.stringify(object.value), object.value);
    start = text.indexOf("{", (object?.end ?? start) + 1);
  }
  if (found.size === 0) throw new Error("Its reply held no JSON.");
  // With two, one may be a quotation of what the agent wanted it to say. Text that was not searched may hold another.
  if (found.size > 1 || start !== -1) throw new Error("Its reply held more than one answer.");
  return [...found.values()][0];
}
