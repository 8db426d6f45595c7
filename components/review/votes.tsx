import { Users } from "lucide-react";
import { PlainText } from "@/components/text/agent-text";
import { Notice } from "@/components/ui/status";
import type { Card } from "@/lib/contract/timeline";
import { describeAnswer, describeVoter } from "@/lib/wording/labels";

/** Where a pending review stands when it takes more than one person's yes. */
export function Votes({ card: { review, you } }: { card: Card }) {
  if (review.approvals_required === 1 && !you.barred) return null;
  return (
    <Notice role="status" tone="grey" icon={Users}>
      {review.approvals_required > 1 && `${review.votes.length} of ${review.approvals_required} approvals. `}
      {review.votes.map((vote) => `${describeAnswer(vote)} by ${you.voted ? "you" : describeVoter(vote)}. `)}
      {you.barred
        ? "This run acts for you, so you can refuse but not approve."
        : you.voted
          ? "It waits for someone else."
          : "One refusal decides."}
      {review.votes.map(
        ({ note, decided_at }) => note && <PlainText key={decided_at} text={note} className="text-soft" />,
      )}
    </Notice>
  );
}
