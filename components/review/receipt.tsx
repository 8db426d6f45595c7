"use client";

import { TriangleAlert } from "lucide-react";
import { EraseButton } from "@/components/audit/erase-button";
import { resultOf } from "@/components/call/call-state";
import { StopRunButton } from "@/components/run/run-controls";
import { PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Button, ButtonLink } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { paths } from "@/lib/contract/paths";
import type { Card } from "@/lib/contract/timeline";
import { Delivery } from "./delivery";
import { ReviewStatus } from "./looks";

type Props = {
  card: Card;
  /** This person answered too late. */
  lost: boolean;
  /** A note that they had written and that was never sent. */
  unsentNote: string;
  onOpen(id: string): void;
  onNext?: () => void;
};

/** What stands in for the decision bar once a review has closed. */
export function Receipt({ card: { review, run, call, erased, renewed_as }, lost, unsentNote, onOpen, onNext }: Props) {
  const project = useProject();
  const renew = useAction("renew", { onSuccess: onOpen });
  const mayAct = useHasRole("supervisor") && run.status === "running";
  const why = review.decision
    ? `${review.decision.decided_by.name} was first.`
    : `This review ${review.status === "expired" ? "expired" : "was withdrawn"} first.`;
  return (
    <div className="grid max-h-[45dvh] grid-cols-1 gap-2 overflow-y-auto">
      {lost && (
        <Notice role="alert" tone="amber" icon={TriangleAlert}>
          {why} Your answer was not applied.
        </Notice>
      )}
      <div role="status" className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm">
        <ReviewStatus review={review} className="font-medium text-base" />
        <span className="text-muted">{review.closed_at && <Clock at={review.closed_at} />}</span>
        <Delivery review={review} />
        {call && review.outcome === "proceed" && <Status {...resultOf(call)}>{resultOf(call).word}</Status>}
      </div>
      <div>
        <p className="caption">{review.collected_at ? "The agent was told" : "The agent will be told"}</p>
        <PlainText text={review.message ?? ""} />
      </div>
      {unsentNote && unsentNote !== review.decision?.note && (
        <div>
          <p className="caption">Your note, which was not sent</p>
          <PlainText text={unsentNote} className="text-soft" />
        </div>
      )}
      <Failure error={renew.error} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {onNext && (
          <Button onClick={onNext}>
            Next review <Kbd>j</Kbd>
          </Button>
        )}
        {run.status !== "running" && (
          <ButtonLink href={paths.run(project, run.id)} prefetch={false}>
            The run has ended: open it
          </ButtonLink>
        )}
        {renewed_as && <Button onClick={() => onOpen(renewed_as)}>Open its renewal</Button>}
        {mayAct && review.status === "expired" && !renewed_as && !erased && (
          <Button disabled={renew.isPending} onClick={() => renew.run(review.id)}>
            Ask again
          </Button>
        )}
        {mayAct && (lost || unsentNote) && <StopRunButton run={run} />}
        {!erased && (
          <span className="ml-auto">
            <EraseButton run={run.id} target={{ review_id: review.id }} what="what this review showed" />
          </span>
        )}
      </div>
    </div>
  );
}
