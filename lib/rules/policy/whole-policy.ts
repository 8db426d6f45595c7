import type { Policy, PolicyInput } from "@/lib/contract/policy";

/** A policy in which no setting is left out. */
export type WholePolicy = Required<Omit<Policy, "version" | "warnings">>;

export const DEFAULT_POLICY: WholePolicy = {
  least_mode: "supervised",
  two_person: "never",
  bar_on_behalf_of: false,
  reviewers: "anyone",
  viewer_keys: false,
  deadlines: {},
  triggers: {},
  diffs: true,
  budgets: {},
  pilot: false,
  offline: "deny",
  rules: [],
};

export const SETTINGS = Object.keys(DEFAULT_POLICY) as (keyof WholePolicy)[];

/** Spells out each default, because saving a policy keeps the old value of a setting that is left out. */
export const wholePolicy = (given: PolicyInput): WholePolicy =>
  Object.fromEntries(SETTINGS.map((name) => [name, given[name] ?? DEFAULT_POLICY[name]])) as WholePolicy;
