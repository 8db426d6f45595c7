import {
  decidedByPeople,
  MAX_LINKED_REVIEWS,
  RUBBER_STAMP,
  type Suggestion,
  type Tally,
} from "@/lib/contract/insights";
import type { Rule } from "@/lib/contract/policy";
import { RESULTS, type Result } from "@/lib/contract/reviews";
import type { Scope } from "@/lib/rules/calls/part";
import { boundsIn, withoutBounds } from "@/lib/rules/policy/bounded-scope";
import { standsAsRule } from "@/lib/rules/policy/match";
import { median } from "./median";

export const noResults = () => Object.fromEntries(RESULTS.map((result) => [result, 0])) as Tally["results"];

/** An edit counts against it: somebody read the card, and wanted something else. */
export function isRubberStamped(tally: Tally): boolean {
  const decided = decidedByPeople(tally);
  return (
    decided >= RUBBER_STAMP.leastDecisions &&
    (tally.results.approved - tally.edited) / decided >= RUBBER_STAMP.leastShare &&
    (tally.median_seconds ?? Number.POSITIVE_INFINITY) <= RUBBER_STAMP.mostSeconds
  );
}

/** A card about a tool call that a person decided. `offer` is what it offered to grant. */
export type DecidedCard = {
  id: string;
  result: Result;
  edited: boolean;
  seconds: number;
  fingerprint: string;
  offer: Scope[];
};

const MAX_SUGGESTIONS = 10;

function tallyOf(cards: DecidedCard[]): Tally {
  const results = noResults();
  for (const { result } of cards) results[result]++;
  return {
    total: cards.length,
    results,
    edited: cards.filter(({ edited }) => edited).length,
    median_seconds: median(cards.map(({ seconds }) => seconds)),
  };
}

/** Offers that differ only in how large their amounts may be are counted together. `size` tells them apart. */
function splitOffer({ key }: Scope): { family: string; size: number } {
  const bounds = boundsIn(key);
  if (!bounds) return { family: key, size: 0 };
  const shape = bounds.when.map(({ arg, op, value }) => (op === "lte" ? [arg] : [arg, op, value]));
  const size = Number(bounds.when.find(({ op }) => op === "lte")?.value ?? 0);
  return { family: withoutBounds(key) + JSON.stringify(shape), size };
}

/** The middle one by size, so that one large approval does not set the rule's bound. */
const typicalOf = (approved: { scope: Scope; size: number }[]): Scope | undefined =>
  approved.sort((a, b) => a.size - b.size)[(approved.length - 1) >> 1]?.scope;

/**
 * The standing rules that would spare the most cards, from `cards` newest first. Only what a card offered to grant is
 * considered, so nothing is suggested that could never be granted.
 */
export function suggestRules(cards: readonly DecidedCard[], rules: readonly Rule[]): Suggestion[] {
  const byScope = new Map<string, { approved: { scope: Scope; size: number }[]; cards: DecidedCard[] }>();
  const offers = new Map(cards.flatMap(({ fingerprint, offer }) => (offer.length > 0 ? [[fingerprint, offer]] : [])));
  for (const card of cards) {
    // A refusal counts also where the same call's card made no offer, as under a pause or a rule.
    for (const scope of (card.result === "refused" && offers.get(card.fingerprint)) || card.offer) {
      const { family, size } = splitOffer(scope);
      const group = byScope.get(family) ?? { approved: [], cards: [] };
      byScope.set(family, group);
      if (group.cards.length === MAX_LINKED_REVIEWS) continue;
      group.cards.push(card);
      if (card.result === "approved" && !card.edited) group.approved.push({ scope, size });
    }
  }
  return [...byScope.values()]
    .flatMap(({ approved, cards }) => {
      const scope = typicalOf(approved);
      return scope ? [{ scope, tally: tallyOf(cards), review_ids: cards.map(({ id }) => id) }] : [];
    })
    .filter(({ scope, tally }) => isRubberStamped(tally) && !standsAsRule(scope, rules))
    .sort((a, b) => b.tally.total - a.tally.total)
    .slice(0, MAX_SUGGESTIONS);
}
