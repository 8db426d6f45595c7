import {
  Ban,
  Check,
  ChevronsDown,
  CircleSlash,
  Clock,
  Equal,
  Hand,
  MessageCircleQuestion,
  OctagonAlert,
  Undo2,
} from "lucide-react";
import { type Look, Status } from "@/components/ui/status";
import type { Outcome, ReviewSummary, Risk } from "@/lib/contract/reviews";
import { describeStatus, RISK_TEXT } from "@/lib/wording/labels";

const RISK_LOOKS: Record<Risk, Look> = {
  high: { tone: "red", icon: OctagonAlert },
  medium: { tone: "grey", icon: Equal },
  low: { tone: "grey", icon: ChevronsDown },
};

export function RiskStatus({ risk, short }: { risk: Risk; short?: boolean }) {
  return (
    <Status {...RISK_LOOKS[risk]} className="shrink-0">
      {short && risk !== "high" ? RISK_TEXT[risk].replace(" risk", "") : RISK_TEXT[risk]}
    </Status>
  );
}

const OUTCOME_LOOKS: Record<Outcome, Look> = {
  proceed: { tone: "green", icon: Check },
  revise: { tone: "violet", icon: Undo2 },
  stop: { tone: "red", icon: Ban },
};

export function lookOf({ status, outcome, decision }: ReviewSummary): Look {
  if (decision?.action === "clarify") return { tone: "grey", icon: MessageCircleQuestion };
  if (status === "expired") return { tone: "grey", icon: Clock };
  if (status === "withdrawn") return { tone: "grey", icon: CircleSlash };
  return outcome ? OUTCOME_LOOKS[outcome] : { tone: "amber", icon: Hand };
}

export function ReviewStatus({ review, className }: { review: ReviewSummary; className?: string }) {
  return (
    <Status {...lookOf(review)} className={className}>
      {describeStatus(review)}
      {review.taken_back_at && ", taken back"}
    </Status>
  );
}

/** "acme/shop" as "shop", where there is little room. */
export const shortName = (repository: string | null | undefined) => repository?.split("/").findLast(Boolean);
