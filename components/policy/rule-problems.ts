import { fieldErrorsOf, isWithin } from "@/components/ui/error-words";
import type { FieldError } from "@/lib/client/api";
import { Rule } from "@/lib/contract/policy";
import { type Problem, parseInput } from "@/lib/contract/problem";

/** What the server would refuse in this rule's own fields. */
export function problemsOf(rule: Rule): FieldError[] {
  try {
    parseInput(Rule, rule);
    return [];
  } catch (problem) {
    return (problem as Problem).body.errors as FieldError[];
  }
}

/** What the server has refused in the rule at this index of a policy, with paths that start inside the rule. */
export function refusalsOf(error: Error | null, index: number): FieldError[] {
  const place = `rules.${index}`;
  return fieldErrorsOf(error)
    .filter(({ path }) => isWithin(path, place))
    .map(({ path, message }) => ({ path: path.slice(place.length + 1), message }));
}
