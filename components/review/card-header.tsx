"use client";

import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import { Left, Since } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";
import { KIND_TEXT } from "@/lib/wording/labels";
import { ReviewStatus, RiskStatus } from "./looks";

export function CardHeader({ card, onBack }: { card: Card | undefined; onBack(): void }) {
  const project = useProject();
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b sm:gap-3 pr-4 pl-1.5 text-sm text-soft md:pr-6 lg:pl-6">
      <Button variant="quiet" size="icon" aria-label="Back to the queue" className="lg:hidden" onClick={onBack}>
        <ChevronLeft />
      </Button>
      {card && (
        <>
          <span className="max-sm:hidden">{KIND_TEXT[card.review.kind]}</span>
          <Link
            href={
              card.attempt
                ? paths.attempt(project, card.run.id, card.attempt.position)
                : paths.run(project, card.run.id)
            }
            prefetch={false}
            className="min-w-10 truncate font-medium text-ink hover:underline"
          >
            {card.review.agent}
          </Link>
          <span className="mr-auto flex">
            <RiskStatus risk={card.review.risk} />
          </span>
          {card.review.status === "pending" ? (
            <span className="shrink-0">
              <span className="max-sm:hidden">
                waiting <Since at={card.review.created_at} /> ·{" "}
              </span>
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
