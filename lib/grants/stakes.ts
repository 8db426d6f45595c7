// Tells a call's amounts and recipients by their names and shapes. In doubt a value counts, which costs at most a card.

import type Big from "big.js";
import { toDecimal } from "@/lib/text/decimal";
import { isExactNumber, isJsonObject, type JsonObject } from "@/lib/text/json";

/**
 * An `amount` may shrink. A `site` is a URL, which must keep its host. What is `fixed` must stay the same, like a payee or
 * a currency. A `reference`, such as an order's id, may change.
 */
export type Role = "amount" | "site" | "fixed" | "reference";

/** The values of one argument. `arg` is its path as a condition names it, and `total` is for amounts. */
export type Stake = { arg: string; role: Role; values: unknown[]; total?: Big };

const anyOf = (words: string) => new RegExp(`(^| )(${words.trim().split(/\s+/).join("|")})(e?s)?( |$)`);
const endsIn = (words: string) => new RegExp(`(^| )(${words.trim().split(/\s+/).join("|")})(e?s)?$`);

const AMOUNT = anyOf("amount amt total subtotal price cost fee cent quantity qty balance discount salary budget");
const QUANTITY = endsIn("quantity qty");
const UNIT_PRICE = anyOf("price unit");
const UNIT = anyOf("currency ccy unit denomination asset coin");
const EVERYTHING = anyOf("all full entire");
const RECIPIENT = anyOf(`
  to cc bcc from recipient receiver payee payer beneficiary beneficiaries destination dest customer client user member
  vendor supplier merchant contact attendee invitee assignee guest account acct iban bic swift routing wallet card bank
  payment.method sort.code email mail phone mobile tel address addr street city zip postcode postal country channel webhook callback`);
const EXACT_URL = anyOf("webhook hook callback");
const PROSE = endsIn(
  "reason note memo comment description subject title body text content message summary html query prompt",
);
const ID = endsIn("id uuid number no ref reference key code");
const RECORD = /(^| )(order|ticket|invoice|issue|pr|item|sku|product|case|booking|reservation)s?( (ids?|number|no))?$/;
const NO_AMOUNT = endsIn(`
  page offset index line column row timeout ms x y width height depth port version priority date time timestamp at year
  password pin token secret cvv`);
const MOVES_MONEY = anyOf("refund pay payment payout transfer charge withdraw reimburse credit wire");

const ADDRESS = /^[^@]{0,100}[^\s@]@[^\s@]+\.\w|^\+\d[\d ()-]{6,20}$|^[A-Z]{2}\d\d[A-Z\d ]{11,40}$|^0x[\da-f]{40}$/i;
const MONEY = /^-?\p{Sc} ?-?\d[\d,. ]*$|^-?\d[\d,. ]*(\p{Sc}|%|[A-Z]{3})$|^[A-Z]{3} \d[\d,. ]*$|^-?\d+([,.]\d+)+$/u;
const WEB_ADDRESS = /^[a-z][a-z\d+.-]*:\/\/[^/\s]/i;
const JSON_TEXT = /^\s*(\[\s*)?\{\s*"/;

const MAX_VALUES = 20_000;
const MAX_DEPTH = 20;
const MAX_NAME = 200;
const MAX_SHAPE = 300;

/** "payeeIBAN", "payee_iban" and "payee-iban2" as "payee iban". */
const wordsOf = (name: string) =>
  name
    .slice(-MAX_NAME)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, " ")
    .trim();

/** `names` are the words of each key on the way to the value. Free text has no role. */
function roleOf(names: string[], value: unknown): Role | undefined {
  const name = names.at(-1) ?? "";
  const text = typeof value === "string" ? value.slice(0, MAX_SHAPE).trim() : "";
  const isNumber = toDecimal(value) !== undefined;
  if (typeof value === "boolean") return EVERYTHING.test(name) || AMOUNT.test(name) ? "fixed" : undefined;
  // Arguments that are packed into a text cannot be compared one by one.
  if (JSON_TEXT.test(text)) return "fixed";
  if (PROSE.test(name)) return undefined;
  if (AMOUNT.test(name)) return isNumber && !ID.test(name) ? "amount" : "fixed";
  if (WEB_ADDRESS.test(text)) return EXACT_URL.test(name) || RECIPIENT.test(name) ? "fixed" : "site";
  if (ADDRESS.test(text)) return "fixed";
  if (RECORD.test(name) && !RECIPIENT.test(name.replace(/^(customer|client|user) /, ""))) return "reference";
  if (names.some((each) => RECIPIENT.test(each))) return "fixed";
  if (ID.test(name)) return UNIT.test(name) ? "fixed" : "reference";
  if (NO_AMOUNT.test(name)) return undefined;
  if (isNumber) return "amount";
  if (isExactNumber(value)) return "fixed";
  return UNIT.test(name) || MONEY.test(text) || names.some((each) => AMOUNT.test(each)) ? "fixed" : "reference";
}

function quantityIn(item: JsonObject): Big | undefined {
  const name = Object.keys(item).find((key) => QUANTITY.test(wordsOf(key)));
  return name === undefined ? undefined : toDecimal(item[name])?.abs();
}

/** A path cannot name such a key. It gets a name that no condition has, so that it never passes for another argument. */
const UNNAMEABLE = /^$|^\*$|^\s|\s$|[.\p{Cc}]/u;
const pathPart = (key: string) => (UNNAMEABLE.test(key) ? `..${key.slice(0, MAX_NAME)}` : key.slice(0, MAX_NAME + 1));

/** Every argument that has a role. Nothing, if the arguments are too many or too deep to look through. */
export function stakesOf(args: unknown): Stake[] | undefined {
  const stakes = new Map<string, Stake>();
  let left = MAX_VALUES;

  function note(path: string[], names: string[], value: unknown, quantity: Big | undefined): void {
    const role = roleOf(names, value);
    if (!role) return;
    // One recipient and a list of them are the same argument. One amount and a list of them are not.
    const arg = (role !== "amount" && path.at(-1) === "*" ? path.slice(0, -1) : path).join(".");
    const stake = stakes.get(`${role} ${arg}`) ?? { arg, role, values: [] };
    stakes.set(`${role} ${arg}`, stake);
    stake.values.push(value);
    const size = role === "amount" ? toDecimal(value)?.abs() : undefined;
    const times = quantity && UNIT_PRICE.test(names.at(-1) ?? "") ? quantity : 1;
    if (size) stake.total = size.times(times).plus(stake.total ?? 0);
  }

  function visit(value: unknown, path: string[], names: string[], quantity?: Big): boolean {
    if (left-- <= 0 || path.length > MAX_DEPTH) return false;
    if (Array.isArray(value)) return value.every((item) => visit(item, [...path, "*"], names));
    if (isJsonObject(value)) {
      const keys = Object.keys(value);
      if (keys.length > left) return false;
      const own = path.includes("*") ? quantityIn(value) : undefined;
      return keys.every((key) => visit(value[key], [...path, pathPart(key)], [...names, wordsOf(key)], own));
    }
    if (value !== null && value !== undefined && value !== "") note(path, names, value, quantity);
    return true;
  }

  return visit(args, [], []) ? [...stakes.values()] : undefined;
}

export const movesMoney = (tool: string): boolean => MOVES_MONEY.test(wordsOf(tool.split("__").at(-1) ?? ""));

/** Leaving out a copy reaches nobody new. Leaving out a payee might, since the tool then picks one. */
export const isCopyField = (arg: string): boolean => /(^| )b?cc( |$)/.test(wordsOf(arg.split(".").at(-1) ?? ""));
