// What a rule can say about a call's arguments.

import { RE2JS } from "re2js";
import { z } from "zod";
import { toDecimal } from "@/lib/text/decimal";
import { isExactNumber } from "@/lib/text/json";
import { array, integer, optional } from "./fields";

export const OPERATORS = [
  "eq",
  "ne",
  "gt",
  "gte",
  "lt",
  "lte",
  "in",
  "not_in",
  "matches",
  "not_matches",
  "domain_in",
  "domain_not_in",
] as const;
export type Operator = (typeof OPERATORS)[number];

export const MAX_CONDITIONS = 20;
const MAX_LISTED_VALUES = 1_000;
const MAX_PATTERN_SIZE = 2_000;
const MAX_WINDOW_SECONDS = 366 * 86_400;

export const ArgumentPath = z
  .string()
  .trim()
  .max(200)
  .regex(/^[^.\p{Cc}]+(\.[^.\p{Cc}]+)*$/u, 'Name an argument, such as "amount", "customer.id" or "items.*.price".');

/** A number that a double would round is kept as a decimal string, which survives every client's JSON. */
function keepDigits(value: unknown): unknown {
  const decimal = isExactNumber(value) ? toDecimal(value) : undefined;
  if (!decimal) return value;
  return decimal.eq(decimal.toNumber()) ? decimal.toNumber() : decimal.toFixed();
}

const NOT_A_NUMBER = 'Expected a number, such as 4800.5 or "4800.50", with no separator or unit.';

export const Decimal = z.preprocess(
  keepDigits,
  z.union([z.number(), z.string()], NOT_A_NUMBER).refine((value) => toDecimal(value) !== undefined, NOT_A_NUMBER),
);

const Scalar = z.preprocess(
  keepDigits,
  z.union([z.number(), z.string().max(500), z.boolean()], "Expected a number, a text, true or false."),
);
export type Scalar = z.output<typeof Scalar>;

const RegularExpression = z
  .string()
  .min(1, "Give a regular expression.")
  .max(500)
  .check(({ value, issues }) => {
    const refuse = (message: string) => issues.push({ code: "custom", message, input: value });
    if (issues.length > 0) return;
    try {
      if (RE2JS.compile(value).programSize() > MAX_PATTERN_SIZE) refuse("This regular expression repeats too much.");
    } catch (error) {
      refuse(`Expected a regular expression without lookaround or backreferences (${(error as Error).message}).`);
    }
  });

const NOT_A_DOMAIN = 'Expected a domain, such as "example.com". It covers its subdomains.';

const Domain = z
  .string()
  .max(253)
  .regex(/^[\p{L}\p{M}\p{N}_-]+(\.[\p{L}\p{M}\p{N}_-]+)*$/u, NOT_A_DOMAIN)
  .refine((domain) => URL.canParse(`https://${domain}`), NOT_A_DOMAIN);

/** One value stands for a list of one. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .preprocess((given) => (Array.isArray(given) || given === undefined ? given : [given]), array(item))
    .refine(({ length }) => length > 0 && length <= MAX_LISTED_VALUES, `Give 1 to ${MAX_LISTED_VALUES} values.`);

const conditionWith = <const Ops extends readonly [Operator, ...Operator[]], Value extends z.ZodType>(
  ops: Ops,
  value: Value,
) => z.strictObject({ arg: ArgumentPath, op: z.enum(ops), value });

export const Condition = z
  .discriminatedUnion(
    "op",
    [
      conditionWith(["eq", "ne"], Scalar),
      conditionWith(["gt", "gte", "lt", "lte"], Decimal),
      conditionWith(["in", "not_in"], listOf(Scalar)),
      conditionWith(["matches", "not_matches"], RegularExpression),
      conditionWith(["domain_in", "domain_not_in"], listOf(Domain)),
    ],
    `Expected {arg, op, value}, where op is one of ${OPERATORS.join(", ")}.`,
  )
  .meta({ id: "Condition" });
export type Condition = z.output<typeof Condition>;

export const Conditions = array(Condition).refine(
  ({ length }) => length <= MAX_CONDITIONS,
  `At most ${MAX_CONDITIONS} conditions.`,
);

export const Limit = z
  .strictObject({
    max: Decimal.refine((max) => !toDecimal(max)?.lt(0), "A limit cannot be negative."),
    sum: optional(ArgumentPath).describe("The argument to add up. Without it, calls are counted."),
    per: optional(ArgumentPath).describe("The argument for each of whose values the limit holds apart"),
    window_seconds: integer(1, MAX_WINDOW_SECONDS),
  })
  .meta({ id: "Limit" });
export type Limit = z.output<typeof Limit>;
