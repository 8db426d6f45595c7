import { z } from "zod";
import { asText, head } from "@/lib/text/plain";

/** The start of a value, with the number of characters left out. */
export const Excerpt = z.object({ text: z.string(), hidden: z.int(), json: z.boolean() }).meta({ id: "Excerpt" });
export type Excerpt = z.infer<typeof Excerpt>;

export const ListExcerpt = z.object({ items: z.array(Excerpt), hidden: z.int() }).meta({ id: "ListExcerpt" });
export type ListExcerpt = z.infer<typeof ListExcerpt>;

export function excerpt(value: unknown, limit = 20_000): Excerpt {
  const whole = asText(value ?? "");
  const text = head(whole, limit);
  return { text, hidden: whole.length - text.length, json: typeof (value ?? "") !== "string" };
}

export function listExcerpt(values: readonly unknown[]): ListExcerpt {
  const items = values.slice(0, 50).map((value) => excerpt(value, 2_000));
  return { items, hidden: values.length - items.length };
}

export const wholeOf = (value: unknown): Excerpt =>
  value === null ? { text: "null", hidden: 0, json: true } : excerpt(value, Number.POSITIVE_INFINITY);
