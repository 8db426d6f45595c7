import { z } from "zod";
import { isJsonObject, type JsonObject, toPlainNumber } from "@/lib/text/json";
import { DEFAULT_PAGE_SIZE, MAX_ID_LENGTH, MAX_PAGE_SIZE, MAX_TIMEOUT_SECONDS } from "./limits";

export const Id = z
  .string()
  .min(1, "An id cannot be empty.")
  .refine(
    (id) => id.length <= MAX_ID_LENGTH * 2 && [...id].length <= MAX_ID_LENGTH,
    `An id is at most ${MAX_ID_LENGTH} characters.`,
  )
  .refine((id) => !/[\p{Cc}\p{Cs}]/u.test(id), "An id cannot hold a control character or half a surrogate pair.")
  .refine((id) => id !== "." && id !== "..", 'An id cannot be "." or "..".')
  .meta({ maxLength: MAX_ID_LENGTH });

/** A short label that a person types. */
export const Name = z
  .string()
  .trim()
  .min(1, "Give it a name.")
  .max(100, "A name is at most 100 characters.")
  .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), "A name cannot hold a control character.");

/** An enum that is read in any letter case. */
export function anyCase<const Values extends readonly [string, ...string[]]>(values: Values) {
  const match = (input: unknown) =>
    (typeof input === "string" && values.find((value) => value.toLowerCase() === input.toLowerCase())) || input;
  return z.preprocess(match, z.enum(values));
}

/** `null` and absent mean the same, so that both make the same content for a retry. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** An array whose check ends at its first bad item: a million of them would cost gigabytes in messages. */
export function array<Item extends z.ZodType>(item: Item) {
  const upToFirstBad = (input: unknown) => {
    const bad =
      Array.isArray(input) && input.length > 20 ? input.findIndex((each) => !item.safeParse(each).success) : -1;
    return Array.isArray(input) && bad !== -1 ? input.slice(0, bad + 1) : input;
  };
  return z.preprocess(upToFirstBad, z.array(item));
}

export function list<Item extends z.ZodType>(item: Item) {
  return array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export function integer(min: number, max: number) {
  return z.preprocess(toPlainNumber, z.int().min(min).max(max));
}

export function queryInteger(min: number, max: number) {
  return z.coerce.number().int().min(min).max(max);
}

export const MAX_INTEGER = 2 ** 31 - 1;

export const AnyJson = z.unknown().refine((value) => value !== undefined, "This field is required.");

// Not z.record, which copies its input and drops a "__proto__" key.
export const AnyObject = z.custom<JsonObject>(isJsonObject, "Expected a JSON object.").meta({ type: "object" });

export const Timestamp = z.iso.datetime({ offset: true, error: "Expected an RFC 3339 time with a zone." });
export const TimeoutSeconds = optional(integer(1, MAX_TIMEOUT_SECONDS));

export const Search = z.string().max(200).optional();

export const PageQuery = z.object({
  limit: queryInteger(1, MAX_PAGE_SIZE).default(DEFAULT_PAGE_SIZE),
  cursor: queryInteger(0, Number.MAX_SAFE_INTEGER).optional().meta({ type: "string" }),
});
export type PageQuery = z.output<typeof PageQuery>;

export type Page<Item> = { items: Item[]; next_cursor: string | null };

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

export const ActorRef = z.object({ type: z.enum(["person", "agent", "model", "system"]), name: z.string() });
export type ActorRef = z.infer<typeof ActorRef>;
