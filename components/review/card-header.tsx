"use client";

import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import { Left } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";
import { oneLine } from "@/lib/text/plain";
import { KIND_TEXT } from "@/lib/wording/labels";
import { ReviewStatus, RiskStatus, shortName } from "./looks";

export function CardHeader({ card, onBack }: { card: Card | undefined; onBack(): void }) {
  const project = useProject();
  const place = oneLine([shortName(card?.run.repository), card?.run.branch].filter(Boolean).join(", "));
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b sm:gap-3 pr-4 pl-1.5 text-sm text-soft md:pr-6 lg:pl-6">
      <Button variant="quiet" size="icon" aria-label="Back to the queue" className="lg:hidden" onClick={onBack}>
        <ChevronLeft />
      </Button>
      {card && (
        <>
          <span className="max-sm:hidden">{KIND_TEXT[card.review.kind]}</span>
          <div className="flex min-w-10 gap-x-1.5 max-sm:flex-col sm:items-baseline">
            <Link
              href={
                card.attempt
                  ? paths.attempt(project, card.run.id, card.attempt.position)
                  : paths.run(project, card.run.id)
              }
              prefetch={false}
              className="truncate font-medium text-ink hover:underline"
            >
              {card.review.agent}
              {card.run.owner && <span className="font-normal text-soft"> for {card.run.owner.name}</span>}
            </Link>
            {place && (
              <span
                title={oneLine([card.run.repository, card.run.branch].join(" "))}
                className="truncate max-sm:text-xs"
              >
                <span className="max-sm:hidden">· </span>
                {place}
              </span>
            )}
          </div>
          <span className="mr-auto flex">
            <RiskStatus risk={card.review.risk} />
          </span>
          {card.review.status === "pending" ? (
            <span className="flex shrink-0 gap-x-1 max-sm:flex-col max-sm:items-end max-sm:text-xs">
              <span className={card.review.agent_waiting ? undefined : "text-amber"}>
                {card.review.agent_waiting ? "agent waiting" : "agent not waiting"}
              </span>
              <span className="max-sm:hidden">·</span>
              <Left until={card.review.deadline} />
            </span>
          ) : (
            <ReviewStatus review={card.review} className="max-sm:hidden" />
          )}
        </>
      )}
    </header>
  );
}
