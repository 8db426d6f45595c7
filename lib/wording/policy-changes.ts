import { DEFAULT_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { MODES } from "@/lib/contract/modes";
import { type Policy, type Rule, ruleKey } from "@/lib/contract/policy";
import { REVIEW_KINDS, TRIGGERS } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { describeBudgetChanges } from "./budgets";
import { KIND_TEXT, MODE_TEXT, REASON_TEXT } from "./labels";
import { OFFLINE_IS_ON } from "./offline";
import { PILOT_WARNING } from "./pilot";
import { effectIn, REVIEWERS_TEXT, TRIGGER_EFFECT_TEXT, TWO_PERSON_TEXT } from "./policy";
import { ruleSentence } from "./rule-sentence";

/** It names every listed value, since the change may be to the last. */
const describeRule = (rule: Rule) =>
  `${ruleSentence(rule, Infinity)}${rule.note ? `, with the note “${rule.note}”` : ""}.`;

/** The rules of `these` that `those` lacks. A rule that is there twice counts twice. */
export function rulesMissingFrom(these: Rule[], those: Rule[]): Rule[] {
  const unmatched = new Map<string, number>();
  for (const key of those.map(ruleKey)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return these.filter((rule) => {
    const key = ruleKey(rule);
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}

function ruleChanges(before: Rule[], after: Rule[]): string[] {
  const changes = [
    ...rulesMissingFrom(before, after).map((rule) => `Removes a rule: ${describeRule(rule)}`),
    ...rulesMissingFrom(after, before).map((rule) => `Adds a rule: ${describeRule(rule)}`),
  ];
  const reordered = changes.length === 0 && before.map(ruleKey).join() !== after.map(ruleKey).join();
  return reordered ? ["The rules change their order."] : changes;
}

function deadlineText(seconds: number | undefined): string {
  if (seconds === undefined) return `the default of ${deadlineText(DEFAULT_TIMEOUT_SECONDS)}`;
  return seconds % 60 === 0 ? plural(seconds / 60, "minute") : plural(seconds, "second");
}

type Setting = Exclude<keyof Policy, "version" | "warnings">;

/** Typed over every setting, so that a new one cannot be saved without being named. */
const DESCRIBE: { [Name in Setting]: (before: Policy[Name], after: Policy[Name]) => string[] } = {
  least_mode: (before, after) => [
    `Minimum supervision changes from “${MODE_TEXT[before]}” to “${MODE_TEXT[after]}”.${
      MODES.indexOf(after) > MODES.indexOf(before) ? " Looser runs are raised to it at their next call." : ""
    }`,
  ],
  two_person: (before, after) => [
    after === "never"
      ? "Two-person approval is turned off: one person can approve anything."
      : `Who must agree changes from “${TWO_PERSON_TEXT[before]}” to “${TWO_PERSON_TEXT[after]}”.`,
  ],
  bar_on_behalf_of: (_, barred) => [`The person for whom a run acts can ${barred ? "no longer" : "now"} approve it.`],
  reviewers: (before = "anyone", after = "anyone") =>
    before === after ? [] : [`Who may approve changes from “${REVIEWERS_TEXT[before]}” to “${REVIEWERS_TEXT[after]}”.`],
  viewer_keys: (before = false, after = false) => {
    if (before === after) return [];
    return [
      after ? "Viewers can now own agent keys." : "Viewers can no longer own agent keys, and theirs are revoked.",
    ];
  },
  rules: ruleChanges,
  triggers: (before, after) =>
    TRIGGERS.flatMap((trigger) => {
      const [from, to] = [before, after].map((triggers) => TRIGGER_EFFECT_TEXT[effectIn(triggers, trigger)]);
      return from === to ? [] : `“${REASON_TEXT[trigger]}” changes from “${from}” to “${to}”.`;
    }),
  // A policy leaves `diffs` out while it is on.
  diffs: (before = true, after = true) => {
    if (before === after) return [];
    return after
      ? ["Diffs are turned on: hooks send the changed lines of files, and everyone in this project can read them."]
      : ["Diffs are turned off: hooks send only names and counts. Diffs that are already stored stay."];
  },
  pilot: (before = false, after = false) => {
    if (before === after) return [];
    return [after ? `A pilot starts: calls are no longer held. ${PILOT_WARNING}` : "The pilot ends: calls are held."];
  },
  offline: (before = "deny", after = "deny") => {
    if (before === after) return [];
    return [
      after === "routine"
        ? `Routine calls no longer need the server. ${OFFLINE_IS_ON}`
        : "While Holdpoint is away, hooks deny every call. Each hook learns this when it next connects.",
    ];
  },
  budgets: describeBudgetChanges,
  deadlines: (before, after) =>
    REVIEW_KINDS.filter((kind) => before[kind] !== after[kind]).map(
      (kind) =>
        `The deadline for “${KIND_TEXT[kind]}” changes from ${deadlineText(before[kind])} to ${deadlineText(after[kind])}.`,
    ),
};

/** A sentence for each difference between two policies. */
export function describeChanges(saved: Policy, draft: Policy): string[] {
  const describe = <Name extends Setting>(name: Name) =>
    saved[name] === draft[name] ? [] : DESCRIBE[name](saved[name], draft[name]);
  return (Object.keys(DESCRIBE) as Setting[]).flatMap(describe);
}
