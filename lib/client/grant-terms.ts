import type { Condition } from "@/lib/contract/conditions";
import { GrantTerms, MAX_GRANT_USES } from "@/lib/contract/grants";
import { setsBound } from "@/lib/grants/bounds";
import { toDecimal } from "@/lib/text/decimal";

/** A grant's terms as typed so far. It holds only what differs from the default. */
export type TermsDraft = Pick<GrantTerms, "when" | "totals" | "any"> & { max_uses?: number | string };

/** `"any"` lifts an argument's bound, and nothing restores its default. */
export type Bound = Condition | "any" | undefined;

export function boundOf({ when = [], any = [] }: TermsDraft, arg: string): Bound {
  return when.find((each) => each.arg === arg && setsBound(each)) ?? (any.includes(arg) ? "any" : undefined);
}

export function withBound(terms: TermsDraft, arg: string, bound: Bound): TermsDraft {
  const when = (terms.when ?? []).filter((each) => each.arg !== arg);
  const any = (terms.any ?? []).filter((each) => each !== arg);
  return {
    ...terms,
    when: bound && bound !== "any" ? [...when, bound] : when,
    any: bound === "any" ? [...any, arg] : any,
  };
}

export function withTotal(terms: TermsDraft, arg: string, max: string | undefined): TermsDraft {
  const others = (terms.totals ?? []).filter((each) => each.arg !== arg);
  return { ...terms, totals: max === undefined ? others : [...others, { arg, max }] };
}

export const isAmount = (typed: unknown): boolean => toDecimal(typed)?.gte(0) ?? false;

export const isUses = (typed: TermsDraft["max_uses"] = ""): boolean =>
  typed === "" || (/^[1-9]\d*$/.test(String(typed)) && Number(typed) <= MAX_GRANT_USES);

/** The terms to send, or what the person must put right first. */
export function readTerms({ max_uses, ...bounds }: TermsDraft): { terms?: GrantTerms; problem?: string } {
  if (!isUses(max_uses)) return { problem: "Give the uses as a whole number, or leave them empty for no limit." };
  const { data: terms } = GrantTerms.safeParse({ ...bounds, max_uses: Number(max_uses) || undefined });
  return terms ? { terms } : { problem: "Write each amount as a plain number, such as 4800.50." };
}
