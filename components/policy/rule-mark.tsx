import { Info, TriangleAlert } from "lucide-react";
import { Notice } from "@/components/ui/status";
import { type Policy, type Rule, ruleKey } from "@/lib/contract/policy";

/** What an admin should know of a rule: that a stored one can never match, or that it covers less than it seems to. */
export function RuleMark({ rule, saved, detailed }: { rule: Rule; saved: Policy; detailed: boolean }) {
  const warning = saved.warnings?.find((each) => {
    const stored = each.rule !== null && saved.rules[each.rule];
    return stored && ruleKey(stored) === ruleKey(rule);
  });
  if (warning) {
    return (
      <Notice tone="amber" icon={TriangleAlert}>
        {warning.message}
      </Notice>
    );
  }
  if (!detailed || rule.effect !== "allow" || !rule.command?.includes("*")) return null;
  return (
    <p className="flex items-start gap-1.5 text-muted text-xs">
      <Info className="mt-px size-3.5" />
      In an allow rule, * never stands for a force, a deletion or a further target. To allow one, spell it out.
    </p>
  );
}
