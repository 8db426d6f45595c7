import { Marked } from "@/components/text/marked";
import type { Rule } from "@/lib/contract/policy";
import { rulePhrases } from "@/lib/wording/rule-sentence";

export function RuleSentence({ rule }: { rule: Rule }) {
  const { tool, command, path, agent, scope, when } = rule;
  // Such a rule cannot be saved, so it must not read as if it covered every call.
  if (!(tool || command || path || agent || scope || when)) return <span className="text-muted">Unfinished rule</span>;
  return (
    <span className="text-soft wrap-anywhere">
      {rulePhrases(rule).map((phrase, index) =>
        typeof phrase === "string" ? (
          phrase
        ) : (
          <strong key={index} className="font-medium text-ink">
            <Marked text={phrase.value || "…"} code />
          </strong>
        ),
      )}
    </span>
  );
}
