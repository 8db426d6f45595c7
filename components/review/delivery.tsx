"use client";

import { CheckCheck, Send, TriangleAlert } from "lucide-react";
import { Status } from "@/components/ui/status";
import { useByClock } from "@/lib/client/clock";
import type { ReviewSummary } from "@/lib/contract/reviews";
import { describeUncollected } from "@/lib/wording/labels";

/** A waiting agent collects within milliseconds, and one that is reconnecting within seconds. */
const PATIENCE_MS = 10_000;

/** Shows whether the agent has collected the decision, which can happen much later than the decision itself. */
export function Delivery({ review: { decision, collected_at, taken_back_at } }: { review: ReviewSummary }) {
  const overdue = useByClock((now) => decision !== null && now - Date.parse(decision.decided_at) > PATIENCE_MS);
  if (!decision || taken_back_at) return null;
  if (collected_at)
    return (
      <Status tone="grey" icon={CheckCheck}>
        Agent picked this up
      </Status>
    );
  if (overdue)
    return (
      <Status tone="amber" icon={TriangleAlert}>
        {describeUncollected(decision.action)}
      </Status>
    );
  return (
    <Status tone="grey" icon={Send}>
      Sent
    </Status>
  );
}
