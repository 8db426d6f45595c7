import type { Condition, Operator, Scalar } from "@/lib/contract/conditions";
import { withThousands } from "@/lib/text/decimal";

/** Each stands between an argument and a value: "amount is over 1,000". */
export const OPERATOR_TEXT: Record<Operator, string> = {
  eq: "is",
  ne: "is not",
  gt: "is over",
  gte: "is at least",
  lt: "is under",
  lte: "is at most",
  in: "is one of",
  not_in: "is none of",
  matches: "matches",
  not_matches: "does not match",
  domain_in: "is in the domain",
  domain_not_in: "is outside the domain",
};

const OPPOSITE: Record<Operator, Operator> = {
  eq: "ne",
  ne: "eq",
  gt: "lte",
  gte: "lt",
  lt: "gte",
  lte: "gt",
  in: "not_in",
  not_in: "in",
  matches: "not_matches",
  not_matches: "matches",
  domain_in: "domain_not_in",
  domain_not_in: "domain_in",
};

export const MAX_NAMED_VALUES = 5;

export const isBound = (op: Operator) => op === "gt" || op === "gte" || op === "lt" || op === "lte";

function describeValues({ op, value }: Condition): string {
  const values: Scalar[] = [value].flat();
  const named = values
    .slice(0, MAX_NAMED_VALUES)
    .map((each) => (isBound(op) ? withThousands(String(each)) : String(each)));
  return named.join(", ") + (values.length > named.length ? ` and ${values.length - named.length} more` : "");
}

/** What a condition says of its argument, as in "is over 1,000". If it does not `hold`, the opposite. */
export const describeTest = (condition: Condition, holds = true): string =>
  `${OPERATOR_TEXT[holds ? condition.op : OPPOSITE[condition.op]]} ${describeValues(condition)}`;
