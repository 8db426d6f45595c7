import { RE2JS } from "re2js";
import type { Condition, Scalar } from "@/lib/contract/conditions";
import { toDecimal, withThousands } from "@/lib/text/decimal";
import { isJsonObject, stringifyExact } from "@/lib/text/json";
import { domainsIn, EFFORT_PER_ADDRESS_CHARACTER, isInDomain, plainDomain } from "./domains";
import type { Effort } from "./effort";

/** `shown` is how a sentence names the value. A `flaw` says how to write a value that cannot be compared. */
export type Comparison = { holds: boolean; shown?: string } | { flaw: string };

/** An address list gives one comparison for each address. */
type Comparer = (value: unknown, effort: Effort) => Comparison[];

export const AS_A_NUMBER = "Write it as a plain number, such as 4800.50, with no separator or unit";

const HOLDS_FOR_ORDER = { gt: [1], gte: [0, 1], lt: [-1], lte: [-1, 0] };

/** Equal for values that `eq` takes as equal, such as 50, 50.0 and "50". */
export const identityOf = (value: unknown): string =>
  toDecimal(value)?.toFixed() ?? (typeof value === "string" ? `"${value}` : stringifyExact(value));

function flawAgainst(listed: Scalar[]): (value: unknown) => string | undefined {
  const kinds = new Set(listed.map((each) => typeof each));
  return (value) => {
    if (toDecimal(value) ? kinds.has("number") || kinds.has("string") : kinds.has(typeof value as "string"))
      return undefined;
    if (kinds.has("string")) return "Write it as a text";
    return kinds.has("number") ? AS_A_NUMBER : "Write it as true or false, without quotes";
  };
}

function amongValues(listed: Scalar[], wanted: boolean): Comparer {
  const identities = new Set(listed.map(identityOf));
  const flawOf = flawAgainst(listed);
  return (value, effort) => {
    const flaw = flawOf(value);
    if (flaw) return [{ flaw }];
    if (typeof value === "string") effort.spend(value.length >> 4);
    return [{ holds: identities.has(identityOf(value)) === wanted }];
  };
}

function inOrder(bound: Scalar, orders: number[]): Comparer {
  const limit = toDecimal(bound);
  return (value) => {
    const decimal = toDecimal(value);
    if (!decimal || !limit) return [{ flaw: AS_A_NUMBER }];
    return [{ holds: orders.includes(decimal.cmp(limit)), shown: withThousands(decimal.toFixed()) }];
  };
}

/** RE2 never backtracks, so its time is at most the pattern's size times the text's length. */
function matching(source: string, wanted: boolean): Comparer {
  const pattern = RE2JS.compile(source);
  return (value, effort) => {
    if (isJsonObject(value)) return [{ flaw: "Write it as a text" }];
    const text = typeof value === "string" ? value : stringifyExact(value);
    effort.spend(text.length * pattern.programSize());
    return [{ holds: pattern.test(text) === wanted }];
  };
}

function inDomains(listed: string[], wanted: boolean): Comparer {
  const domains = listed.flatMap((domain) => plainDomain(domain) ?? []);
  return (value, effort) => {
    const text = typeof value === "string" ? value : "";
    effort.spend(text.length * (EFFORT_PER_ADDRESS_CHARACTER + domains.length));
    return (
      domainsIn(text)?.map((name) => ({
        holds: domains.some((domain) => isInDomain(name, domain)) === wanted,
        shown: `(${name})`,
      })) ?? [{ flaw: "Write it as a whole URL, or as e-mail addresses with commas between them" }]
    );
  };
}

function build({ op, value }: Condition): Comparer {
  switch (op) {
    case "eq":
    case "ne":
      return amongValues([value], op === "eq");
    case "in":
    case "not_in":
      return amongValues(value, op === "in");
    case "matches":
    case "not_matches":
      return matching(value, op === "matches");
    case "domain_in":
    case "domain_not_in":
      return inDomains(value, op === "domain_in");
    default:
      return inOrder(value, HOLDS_FOR_ORDER[op]);
  }
}

const comparers = new WeakMap<Condition, Comparer>();

/** Sets one value, which is no list and not null, against a condition. */
export function compare(condition: Condition, value: unknown, effort: Effort): Comparison[] {
  const comparer = comparers.get(condition) ?? build(condition);
  comparers.set(condition, comparer);
  return comparer(value, effort);
}
