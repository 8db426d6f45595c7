import type { OfflinePolicy } from "@/lib/contract/offline";
import type { Rule, StoredPolicy } from "@/lib/contract/policy";
import type { Ctx } from "@/lib/server/base/ctx";
import { digest } from "@/lib/server/base/tokens";

/** Keeps what decides whether a rule matches. A call under a limit is denied offline, whatever the amount. */
function forHook({ note: _, approvers: __, approvals: ___, risk: ____, scope, limit, ...rule }: Rule): Rule {
  return { ...rule, scope: scope && { ...scope, words: "" }, limit: limit && { ...limit, max: 0, window_seconds: 1 } };
}

const prepared = new WeakMap<StoredPolicy, { rules: Rule[]; digest: string }>();

/** Every call's reply carries the stamp, so a policy's rules are digested only once. */
function rulesOf(policy: StoredPolicy) {
  const known = prepared.get(policy);
  if (known) return known;
  const rules = policy.rules.map(forHook);
  const made = { rules, digest: digest(rules) };
  prepared.set(policy, made);
  return made;
}

export function getOfflinePolicy({ actor, model, publicUrl, dataFolder }: Ctx): OfflinePolicy {
  const { policy, leastMode, paused } = actor.project;
  if (actor.type !== "agent" || policy.offline !== "routine") return { policy: null };
  const { rules, digest: ofRules } = rulesOf(policy);
  const settings = {
    least_mode: leastMode,
    has_budgets: policy.budgets !== undefined,
    has_model: model !== undefined,
    braked: paused || actor.paused,
    key_name: actor.name,
    holdpoint: { url: publicUrl, dataFolder },
  };
  return { policy: { stamp: digest([ofRules, settings]), terms: { ...settings, rules } } };
}
