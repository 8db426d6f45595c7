import { type Policy, type Rule, ruleKey } from "@/lib/contract/policy";
import { isJsonObject } from "@/lib/text/json";
import { rulesMissingFrom } from "@/lib/wording/policy-changes";

/** One thing as both admins found it, as this one has it, and as the other has saved it. */
type Sides<Value> = { base: Value; mine: Value; theirs: Value };

/** A rule that both have edited is kept in both versions, for the admin to choose between. */
function mergeRules({ base, mine, theirs }: Sides<Rule[]>): Rule[] {
  const removed = rulesMissingFrom(rulesMissingFrom(base, mine), rulesMissingFrom(base, theirs));
  const added = rulesMissingFrom(rulesMissingFrom(mine, base), rulesMissingFrom(theirs, base));
  const merged = rulesMissingFrom(theirs, removed);
  for (const rule of added) merged.splice(mine.indexOf(rule), 0, rule);
  // The editor knows an open rule by its object, so an equal one must not take its place.
  const own = new Map<string, Rule[]>();
  for (const rule of mine) own.set(ruleKey(rule), [...(own.get(ruleKey(rule)) ?? []), rule]);
  return merged.map((rule) => own.get(ruleKey(rule))?.shift() ?? rule);
}

function mergeSetting({ base, mine, theirs }: Sides<unknown>): unknown {
  if (mine === base) return theirs;
  if (!isJsonObject(mine)) return mine;
  const [before, other] = [isJsonObject(base) ? base : {}, isJsonObject(theirs) ? theirs : {}];
  return Object.fromEntries(
    Object.keys({ ...mine, ...other }).map((name) => [
      name,
      mergeSetting({ base: before[name], mine: mine[name], theirs: other[name] }),
    ]),
  );
}

/** Carries a draft's changes over to a policy that was saved meanwhile. Where both changed a setting, the draft's value stays. */
export function mergePolicies({ base, mine, theirs }: Sides<Policy>): Policy {
  if (base.version === theirs.version) return mine;
  return {
    ...(mergeSetting({ base, mine, theirs }) as Policy),
    rules: mergeRules({ base: base.rules, mine: mine.rules, theirs: theirs.rules }),
  };
}
