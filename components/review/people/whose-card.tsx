"use client";

import { Forward, MessageSquare } from "lucide-react";
import { Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useViewer } from "@/lib/client/viewer";
import { plural } from "@/lib/text/plain";
import { allOf } from "@/lib/wording/approvers";
import { focusPart, mayBeHandedOver, type TeamCardProps } from "./team-card";
import { useViewers } from "./use-viewers";

function describeHolder({ card, people }: TeamCardProps, myId: string): string {
  const { holder, passed_on, colleagues } = people;
  if (!holder) return "";
  const isMe = holder.id === myId;
  const who = isMe ? "you" : holder.name;
  if (passed_on) {
    const why = {
      waited: `${isMe ? "have" : "has"} not answered`,
      away: `${isMe ? "are" : "is"} away`,
      left: "can no longer decide here",
    };
    return `Passed on to the others who may approve, because ${who} ${why[passed_on]}.`;
  }
  if (!card.review.assignee) return `For ${who}.`;
  const mayApprove = colleagues.some(({ id, may_approve }) => id === holder.id && may_approve);
  return `Assigned to ${who}${mayApprove ? "" : ", who can refuse but not approve it"}.`;
}

/** Whom a card is with and who else is looking at it. It stands above the answers, where it is seen before deciding. */
export function WhoseCard({ card, people }: TeamCardProps) {
  const { id, status } = card.review;
  const { person } = useViewer();
  const mayWrite = useHasRole("supervisor") && !card.erased;
  const viewers = useViewers(id, status === "pending");
  const count = useResource(resources.comments(id)).data?.items.length ?? 0;
  if (status !== "pending" && count === 0) return null;
  return (
    <div className="-mt-1.5 mb-1.5 flex items-center gap-1">
      <p aria-live="polite" className="min-w-0 flex-1 text-soft text-xs wrap-anywhere">
        <span className={people.passed_on ? "text-amber" : undefined}>
          {describeHolder({ card, people }, person.id)}
        </span>
        {people.passes_on_at && (
          <span className="max-sm:hidden">
            {" "}
            Will be passed on at <Clock at={people.passes_on_at} />.
          </span>
        )}
        {viewers.length > 0 && (
          <span className="font-medium text-ink">
            {` ${allOf(viewers.map(({ name }) => name))} also ${viewers.length > 1 ? "have" : "has"} this open.`}
          </span>
        )}
      </p>
      {(mayWrite || count > 0) && (
        <Button variant="quiet" onClick={() => focusPart(mayWrite ? "comment" : "thread")}>
          <MessageSquare className="size-3.5" />
          {count > 0 ? plural(count, "comment") : <span className="max-sm:sr-only">Comment</span>}
          {mayWrite && <Kbd>@</Kbd>}
        </Button>
      )}
      {mayWrite && mayBeHandedOver({ card, people }) && (
        <Button variant="quiet" onClick={() => focusPart("handOver")}>
          <Forward className="size-3.5" />
          <span className="max-sm:sr-only">Hand over…</span>
          <Kbd>&gt;</Kbd>
        </Button>
      )}
    </div>
  );
}
