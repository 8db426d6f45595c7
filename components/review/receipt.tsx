"use client";

import { TriangleAlert, Undo2 } from "lucide-react";
import { EraseButton } from "@/components/audit/erase-button";
import { resultOf } from "@/components/call/call-state";
import { StopRunButton } from "@/components/run/run-controls";
import { PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Button, ButtonLink } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { ReviewSummary } from "@/lib/contract/reviews";
import type { Card } from "@/lib/contract/timeline";
import { Delivery } from "./delivery";
import { describeHearing, describeTakingBack } from "./hearing";
import { ReviewStatus } from "./looks";

/** Tells someone who was answering a review what closed it first. */
export function TooLate({ review: { decision, status }, sent }: { review: ReviewSummary; sent: boolean }) {
  const first = decision
    ? `${decision.decided_by.name} was first.`
    : `This review ${status === "expired" ? "expired" : "was withdrawn"} first.`;
  return (
    <Notice role="alert" tone="amber" icon={TriangleAlert}>
      {first} Your answer was not {sent ? "applied" : "sent"}.
    </Notice>
  );
}

/** What became of a closed review. */
export function Receipt({ card }: { card: Card }) {
  const { review, call, agent_gone } = card;
  const takingBack = describeTakingBack(card);
  const result = call && (review.outcome === "proceed" || call.success !== null) && resultOf(call);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div tabIndex={0} className="grid max-h-[30dvh] grid-cols-1 gap-2 overflow-y-auto">
      <div role="status" className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm">
        <ReviewStatus review={review} className="font-medium text-base" />
        <span className="text-muted">{review.closed_at && <Clock at={review.closed_at} />}</span>
        {(review.collected_at || !agent_gone) && <Delivery review={review} />}
        {result && <Status {...result}>{result.word}</Status>}
      </div>
      {takingBack && (
        <Notice tone="amber" icon={Undo2}>
          {takingBack}
        </Notice>
      )}
      <div>
        <p className="caption">{describeHearing(card)}</p>
        <PlainText text={review.message ?? ""} />
      </div>
    </div>
  );
}

export type ReceiptLinks = { onOpen(id: string): void; onNext?: () => void };

type ButtonsProps = ReceiptLinks & {
  card: Card;
  /** Until then a click was meant for an answer that stood in the same place. */
  settled: boolean;
  /** Someone who was too late to refuse may want to stop the run instead. */
  offerStop?: boolean;
};

export function ReceiptButtons({
  card: { review, run, erased, renewed_as },
  settled,
  offerStop,
  onOpen,
  onNext,
}: ButtonsProps) {
  const project = useProject();
  const renew = useAction("renew", { onSuccess: onOpen });
  const mayAct = useHasRole("supervisor") && run.status === "running";
  return (
    <>
      <Failure error={renew.error} />
      <fieldset disabled={!settled} className="flex min-w-0 flex-wrap gap-2">
        {mayAct && review.status === "expired" && !renewed_as && !erased && (
          <Button disabled={renew.isPending} onClick={() => renew.run(review.id)}>
            Ask again
          </Button>
        )}
        {renewed_as && <Button onClick={() => onOpen(renewed_as)}>Open its renewal</Button>}
        {onNext && (
          <Button onClick={onNext}>
            Next review <Kbd>j</Kbd>
          </Button>
        )}
        {run.status !== "running" && (
          <ButtonLink href={paths.run(project, run.id)} prefetch={false}>
            Open the ended run
          </ButtonLink>
        )}
        <div className="ml-auto flex flex-wrap justify-end gap-2">
          {!erased && <EraseButton run={run.id} target={{ review_id: review.id }} what="what this review showed" />}
          {mayAct && offerStop && <StopRunButton run={run} />}
        </div>
      </fieldset>
    </>
  );
}
