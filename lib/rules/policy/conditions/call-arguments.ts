// Sets a call's arguments against a rule's conditions. In doubt an allow rule does not match, and an ask or deny rule does.

import Big from "big.js";
import type { Finding } from "@/lib/contract/calls";
import type { Condition, Limit } from "@/lib/contract/conditions";
import { toDecimal } from "@/lib/text/decimal";
import { isJsonObject } from "@/lib/text/json";
import { describeTest } from "@/lib/wording/conditions";
import { type Found, valuesAt } from "./arguments";
import { AS_A_NUMBER, compare, identityOf } from "./compare";
import { Effort, TooMuchEffort } from "./effort";

/** What one call would add to a limit: an exact decimal, and the value of `per` in whose count it falls. */
export type LimitUse = { amount: string; per: string | null };

/** The finding is about the argument that settled it. */
type Outcome = Finding & { result: "holds" | "fails" | "absent" | "in doubt" };

const isBound = ({ op }: Condition) => op === "gt" || op === "gte" || op === "lt" || op === "lte";

const absent = (arg: string): Outcome => ({ result: "absent", arg, sentence: `${arg} is not given` });

const inDoubt = (arg: string, flaw: string): Outcome => ({
  result: "in doubt",
  arg,
  sentence: `${arg} cannot be compared. ${flaw}`,
});

const negative = (arg: string): Outcome => ({ result: "fails", arg, sentence: `${arg} is negative` });

/** "At most 50" was not written with a refund of -90,000 in mind. */
const admitsNegatives = (conditions: readonly Condition[], path: string) =>
  conditions.some(({ arg, op }) => arg === path && (op === "gt" || op === "gte" || op === "eq" || op === "in"));

const toFinding = ({ arg, sentence }: Finding): Finding => ({ arg, sentence });

export class CallArguments {
  readonly #effort = new Effort();

  constructor(readonly args: unknown) {}

  /** For an ask or deny rule: how each condition is met, or nothing if one is not. */
  meet(conditions: readonly Condition[]): Finding[] | undefined {
    const findings: Finding[] = [];
    for (const condition of conditions) {
      const outcomes = this.#outcomes(condition.arg, (found) => this.#judge(condition, found));
      // A missing amount often means the whole of it.
      const meets = ({ result }: Outcome) => result === "in doubt" || (result === "absent" && isBound(condition));
      const met = outcomes.find(({ result }) => result === "holds") ?? outcomes.find(meets);
      if (!met) return undefined;
      findings.push(toFinding(met));
    }
    return findings;
  }

  /** For an allow rule: what keeps it from matching, or nothing if it matches. */
  obstacle(conditions: readonly Condition[]): Finding | undefined {
    for (const condition of conditions) {
      const refusesNegatives = !admitsNegatives(conditions, condition.arg);
      const outcomes = this.#outcomes(condition.arg, (found) =>
        refusesNegatives && "value" in found && toDecimal(found.value)?.lt(0)
          ? [negative(found.arg)]
          : this.#judge(condition, found),
      );
      if (outcomes.length === 0) return { arg: condition.arg, sentence: `${condition.arg} is empty` };
      const failed = outcomes.find(({ result }) => result !== "holds");
      if (failed) return toFinding(failed);
    }
    return undefined;
  }

  /** What the call would add to an allow rule's limit, or else what keeps the rule from matching. */
  use({ sum, per }: Limit, conditions: readonly Condition[]): LimitUse | Finding {
    const amount = sum === undefined ? "1" : this.#sum(sum, admitsNegatives(conditions, sum));
    if (typeof amount !== "string") return amount;
    const group = per === undefined ? null : this.#group(per);
    return group === null || typeof group === "string" ? { amount, per: group } : group;
  }

  #sum(path: string, mayBeNegative: boolean): string | Finding {
    let total: Big | undefined;
    const [objection] = this.#outcomes(path, (found) => {
      if (!("value" in found)) return [unreadable(found)];
      const decimal = toDecimal(found.value);
      if (!decimal) return [inDoubt(found.arg, AS_A_NUMBER)];
      if (decimal.lt(0) && !mayBeNegative) return [negative(found.arg)];
      // A negative amount makes no room for a later one.
      total = (total ?? new Big(0)).plus(decimal.lt(0) ? 0 : decimal);
      return [];
    });
    if (objection) return toFinding(objection);
    return total?.toFixed() ?? { arg: path, sentence: `${path} is empty` };
  }

  /** Letter case and spaces are ignored, so that respelling an order's id gives it no fresh limit. */
  #group(path: string): string | Finding {
    const groups = new Set<string>();
    const [objection] = this.#outcomes(path, (found) => {
      if (!("value" in found)) return [unreadable(found)];
      const { value } = found;
      if (isJsonObject(value) || (typeof value === "string" && value.length > MAX_GROUP_LENGTH))
        return [inDoubt(found.arg, "Write it as one short text or number")];
      const plain = typeof value === "string" ? value.normalize("NFKC").trim().toLowerCase() : value;
      if (plain === "") return [absent(found.arg)];
      groups.add(identityOf(plain).replace(/^"/, ""));
      return [];
    });
    const [only, another] = groups;
    if (objection) return toFinding(objection);
    return only !== undefined && another === undefined ? only : toFinding(inDoubt(path, "Give exactly one value"));
  }

  #outcomes(path: string, judge: (found: Found) => Outcome[]): Outcome[] {
    try {
      return valuesAt(this.args, path, this.#effort).flatMap(judge);
    } catch (error) {
      if (error instanceof TooMuchEffort) return [inDoubt(path, "It is too long; send less at a time")];
      throw error;
    }
  }

  #judge(condition: Condition, found: Found): Outcome[] {
    if (!("value" in found)) return [unreadable(found)];
    const { arg } = found;
    return compare(condition, found.value, this.#effort).map((comparison) => {
      if ("flaw" in comparison) return inDoubt(arg, comparison.flaw);
      const { holds, shown } = comparison;
      const sentence = [arg, shown, describeTest(condition, holds)].filter(Boolean).join(" ");
      return { result: holds ? "holds" : "fails", arg, sentence };
    });
  }
}

const MAX_GROUP_LENGTH = 500;

function unreadable(found: Exclude<Found, { value: unknown }>): Outcome {
  return "flaw" in found ? inDoubt(found.arg, found.flaw) : absent(found.arg);
}
