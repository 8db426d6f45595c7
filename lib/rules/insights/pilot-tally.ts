import type { CallRoute, RouteReason } from "@/lib/contract/calls";
import type { PilotReport } from "@/lib/contract/pilot";
import type { Rule } from "@/lib/contract/policy";
import type { Reason } from "@/lib/contract/reviews";
import type { Scope } from "@/lib/rules/calls/part";
import { standsAsRule } from "@/lib/rules/policy/match";

export type PassedCall = {
  run: string;
  call_id: string;
  tool: string;
  /** Null once the call is erased. */
  wouldBe: { route: CallRoute; reason: RouteReason; why?: string } | null;
  offer: Scope[];
};

export type PassedStep = { run: string; position: number; reason: Reason };

const MAX_EXAMPLES = 5;
const MAX_SUGGESTIONS = 10;
/** A call that came once is no habit. */
const LEAST_CARDS = 2;

/** Groups items by a key, the largest group first. Each group's `latest` is its last item. */
function commonest<Item>(items: readonly Item[], keyOf: (item: Item) => string) {
  const groups = new Map<string, { key: string; items: Item[]; latest: Item }>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? { key, items: [], latest: item };
    group.items.push(item);
    groups.set(key, Object.assign(group, { latest: item }));
  }
  return [...groups.values()].sort((a, b) => b.items.length - a.items.length);
}

/** Every call of a run that is past its budget would wait, but one answer extends the budget or stops the run. */
function withOneCardPerBudget<Call extends { run: string; reason: RouteReason }>(calls: Call[]): Call[] {
  const first = new Map(
    calls.flatMap((call) => (call.reason === "over_budget" ? [[call.run, call] as const] : [])).reverse(),
  );
  return calls.filter((call) => call.reason !== "over_budget" || first.get(call.run) === call);
}

/** Counts what a pilot passed, given oldest first. */
export function tallyPilot(passed: readonly PassedCall[], steps: readonly PassedStep[], rules: readonly Rule[]) {
  const calls = withOneCardPerBudget(
    passed.flatMap(({ wouldBe, ...call }) => (wouldBe ? [{ ...call, ...wouldBe }] : [])),
  );
  const asked = calls.filter(({ route }) => route === "review");
  const offered = asked
    .filter(({ offer }) => offer.length > 0)
    .map((call) => ({ ...call, lacking: call.offer.filter((scope) => !standsAsRule(scope, rules)) }));
  const oneRuleAway = offered.flatMap(({ lacking: [scope, another], run, call_id }) =>
    scope && !another ? [{ scope, run, call_id }] : [],
  );
  return {
    cards: asked.length + steps.length,
    cards_spared: offered.filter(({ lacking }) => lacking.length === 0).length,
    denials: calls.length - asked.length,
    call_reasons: commonest(calls, ({ route, reason }) => `${route} ${reason}`).map(({ items, latest }) => ({
      route: latest.route === "review" ? "review" : "deny",
      reason: latest.reason,
      count: items.length,
      examples: commonest(items, ({ why, tool }) => why ?? tool)
        .slice(0, MAX_EXAMPLES)
        .map(({ key, items, latest: { run, call_id } }) => ({ text: key, count: items.length, run, call_id })),
    })),
    step_reasons: commonest(steps, ({ reason }) => reason).map(({ items, latest }) => ({
      ...latest,
      count: items.length,
    })),
    suggestions: commonest(oneRuleAway, ({ scope }) => scope.key)
      .filter(({ items }) => items.length >= LEAST_CARDS)
      .slice(0, MAX_SUGGESTIONS)
      .map(({ items, latest }) => ({ ...latest, cards: items.length })),
  } satisfies Partial<PilotReport>;
}
