"use client";

import clsx from "clsx";
import { memo, useEffect, useRef } from "react";
import { Delivery } from "@/components/review/delivery";
import { ReviewStatus, RiskStatus, shortName } from "@/components/review/looks";
import { Ago, Since } from "@/components/text/time";
import { paths } from "@/lib/addresses/pages";
import { useViewer } from "@/lib/client/viewer";
import type { ReviewSummary } from "@/lib/contract/reviews";
import { describeQuorums } from "@/lib/wording/approvers";
import { isWide } from "./use-place-in-list";

type Props = {
  review: ReviewSummary;
  selected: boolean;
  /** It closed, or went to someone else, while it stood among waiting ones. */
  dimmed: boolean;
  onSelect(id: string): void;
};

function standingOf({ waiting_for, votes, approvals_required, why, assignee }: ReviewSummary, myId: string): string {
  // The title is of the call as it was proposed.
  const edited = votes.at(-1)?.action === "edit" ? "Edited · " : "";
  if (assignee && votes.length === 0) return `Assigned to ${assignee.id === myId ? "you" : assignee.name}`;
  if (waiting_for.length > 0) return `${edited}Waits for ${describeQuorums(waiting_for)}`;
  return votes.length > 0 ? `${edited}${votes.length} of ${approvals_required} approvals` : why;
}

export const QueueRow = memo(function QueueRow({ review, selected, dimmed, onSelect }: Props) {
  const myId = useViewer().person.id;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected && isWide()) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  // The owner and the repository come first, because a team's agents mostly have the same name.
  const origin = [review.owner?.name, shortName(review.repository), review.agent].filter(Boolean).join(" · ");
  return (
    <li ref={row} className="border-b">
      <a
        href={paths.review(review.id)}
        data-opens-card={review.id}
        aria-current={selected || undefined}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          onSelect(review.id);
        }}
        className={clsx(
          "flex h-14 flex-col justify-center gap-1 px-4 -outline-offset-2!",
          selected ? "lg:bg-fill lg:shadow-[inset_2px_0_var(--color-ink)]" : "hover:bg-panel",
        )}
      >
        <span className="flex items-baseline gap-3">
          <span className={clsx("flex-1 truncate text-sm", dimmed ? "text-muted" : "font-medium")}>{review.title}</span>
          <span className="text-muted text-xs">
            {review.closed_at ? <Ago at={review.closed_at} /> : <Since at={review.created_at} />}
          </span>
        </span>
        <span className="flex items-center gap-2 text-muted text-xs">
          {review.status === "pending" ? (
            <>
              <RiskStatus risk={review.risk} short />
              <span className="flex-1 truncate">{standingOf(review, myId)}</span>
              <span
                className={clsx("truncate", review.owner ? "max-w-1/2" : review.repository ? "max-w-2/5" : "max-w-1/4")}
                title={origin}
              >
                {origin}
              </span>
            </>
          ) : (
            <>
              <ReviewStatus review={review} className="mr-auto" />
              {dimmed || !review.collected_at ? (
                <Delivery review={review} />
              ) : (
                <span className="max-w-2/5 truncate" title={origin}>
                  {origin}
                </span>
              )}
            </>
          )}
        </span>
      </a>
    </li>
  );
});
