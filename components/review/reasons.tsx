import { type Reason, TRIGGERS } from "@/lib/contract/reviews";
import { REASON_TEXT } from "@/lib/contract/wording";

const isTrigger = (reason: Reason) => (TRIGGERS as readonly Reason[]).includes(reason);

/** Why something reached a person, with what the agent claims kept apart from what was observed. */
export function Reasons({ reasons }: { reasons: readonly Reason[] }) {
  const groups = [
    { source: "Agent reported", reasons: reasons.filter(isTrigger) },
    { source: "", reasons: reasons.filter((reason) => !isTrigger(reason)) },
  ];
  return groups.map(
    ({ source, reasons }) =>
      reasons.length > 0 && (
        <p key={source}>
          {reasons.map((reason) => REASON_TEXT[reason]).join(". ")}.{" "}
          {source && <span className="whitespace-nowrap text-muted text-xs">{source}</span>}
        </p>
      ),
  );
}
