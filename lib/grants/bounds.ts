// What a grant for a business tool covers. The card and the server both work it out here, so that they agree.

import type { Operator } from "@/lib/contract/conditions";
import { Bounds, EVERY_ARGUMENT, type GrantTerms } from "@/lib/contract/grants";
import { toDecimal } from "@/lib/text/decimal";
import { stringifyExact } from "@/lib/text/json";
import { movesMoney, type Stake, stakesOf } from "./stakes";

/** A rule's scope takes 10,000 characters, and holds the bounds and the tool's name. */
const MAX_LENGTH = 8_000;

/** These say what an argument may be. The others only rule something out, so they never replace a default. */
const SETS_THE_BOUND: readonly Operator[] = ["lt", "lte", "eq", "in", "matches", "domain_in"];

export const setsBound = ({ op }: { op: Operator }): boolean => SETS_THE_BOUND.includes(op);

type Unchecked = { arg: string; op: Operator; value: unknown };

function sameAs({ arg, values }: Stake): Unchecked {
  const distinct = [...new Map(values.map((value) => [stringifyExact(value), value])).values()];
  return distinct.length === 1 ? { arg, op: "eq", value: distinct[0] } : { arg, op: "in", value: distinct };
}

function noLargerThan({ arg, values }: Stake): Unchecked[] {
  const sorted = values.flatMap((value) => toDecimal(value) ?? []).sort((a, b) => a.cmp(b));
  const [least, most] = [sorted[0], sorted.at(-1)];
  const ceiling: Unchecked = { arg, op: "lte", value: most?.gt(0) ? most.toFixed() : "0" };
  return least?.lt(0) ? [{ arg, op: "gte", value: least.toFixed() }, ceiling] : [ceiling];
}

function onSameHosts(stake: Stake): Unchecked {
  const hosts = stake.values.map((url) => (URL.canParse(String(url)) ? new URL(String(url)).hostname : ""));
  const areNames = hosts.every((host) => /^[\w-]+(\.[\w-]+)*$/.test(host));
  return areNames ? { arg: stake.arg, op: "domain_in", value: [...new Set(hosts)] } : sameAs(stake);
}

function defaultsFor(stake: Stake, pinsReferences: boolean): Unchecked[] {
  if (stake.role === "amount") return noLargerThan(stake);
  if (stake.role === "site") return [onSameHosts(stake)];
  return stake.role === "fixed" || pinsReferences ? [sameAs(stake)] : [];
}

/**
 * No larger amount and no other recipient than this call's, except where `terms` say otherwise.
 * Nothing, if conditions cannot say that of this call.
 */
export function boundsFor(tool: string, args: unknown, terms: GrantTerms = {}): Bounds | undefined {
  const { when = [], totals = [], any = [] } = terms;
  const found = stakesOf(args);
  const stakes = any.includes(EVERY_ARGUMENT) ? [] : found?.filter(({ arg }) => !any.includes(arg));
  if (!stakes) return undefined;
  // A refund without an amount is for the whole order, and another order may be worth any sum.
  const pinsReferences = movesMoney(tool) && !found?.some(({ role }) => role === "amount");
  const replaced = new Set(when.filter(setsBound).map(({ arg }) => arg));
  const defaults = stakes.filter(({ arg }) => !replaced.has(arg)).flatMap((each) => defaultsFor(each, pinsReferences));
  const defaultTotals = stakes.flatMap(({ arg, total }) =>
    total && arg.includes("*") && !totals.some((given) => given.arg === arg) ? [{ arg, max: total.toFixed() }] : [],
  );
  // In a fixed order, so that two calls with the same bounds have the same scope.
  const byArgument = (a: { arg: string }, b: { arg: string }) => Number(a.arg > b.arg) - Number(a.arg < b.arg);
  const bounds = {
    when: [...defaults, ...when].sort(byArgument),
    totals: [...defaultTotals, ...totals].sort(byArgument),
    any: [...any].sort(),
  };
  return stringifyExact(bounds).length <= MAX_LENGTH ? Bounds.safeParse(bounds).data : undefined;
}
