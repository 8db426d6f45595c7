import { EVIDENCE_TRIGGERS, type Reason, TRIGGERS } from "@/lib/contract/reviews";
import type { AttemptView } from "@/lib/contract/timeline";
import { REASON_TEXT } from "@/lib/wording/labels";

type Props = {
  reasons: readonly Reason[];
  attempt?: AttemptView | null;
  /** Said in place of "risky" or "unknown", when that is the first reason. */
  why?: string;
  /** Said in place of "risky", when that is a later reason. */
  hazard?: string;
};

const FROM_EVIDENCE: readonly Reason[] = EVIDENCE_TRIGGERS;

function sourceOf(reason: Reason, attempt: Props["attempt"]): string {
  if (FROM_EVIDENCE.includes(reason) || (reason === "unplanned_tools" && attempt?.observed.unplanned_tools.length))
    return "Observed";
  return (TRIGGERS as readonly Reason[]).includes(reason) ? "Agent reported" : "";
}

/** Why something reached a person, with what the agent claims kept apart from what was observed. */
export function Reasons({ reasons, attempt, why, hazard }: Props) {
  const sentence = (reason: Reason) =>
    why &&
    reason === reasons[0] &&
    ["high_risk", "unknown", "plan_change", "rule", "no_rule_allows", "over_budget", "over_limit"].includes(reason) &&
    !why.endsWith(` +${reasons.length - 1}`)
      ? why
      : (reason === "high_risk" && hazard) || REASON_TEXT[reason];
  return ["Observed", "Agent reported", ""].map((source) => {
    const group = reasons.filter((reason) => sourceOf(reason, attempt) === source);
    return (
      group.length > 0 && (
        <p key={source} className="wrap-anywhere">
          {group.map(sentence).join(". ")}.{" "}
          {source && <span className="whitespace-nowrap text-muted text-xs">{source}</span>}
        </p>
      )
    );
  });
}
