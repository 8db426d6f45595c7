"use client";

import Link from "next/link";
import { STATE_LOOKS, stepLabel } from "@/components/step/looks";
import { PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Labelled } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { ReviewSummary } from "@/lib/contract/reviews";
import type { Card } from "@/lib/contract/timeline";
import { ReviewStatus } from "./looks";

/** Who answered an earlier review, when, and in what words. */
export function Feedback({ review }: { review: ReviewSummary }) {
  const words = [review.decision?.answers?.flat().join(", "), review.decision?.note].filter(Boolean).join("\n");
  return (
    <div className="min-w-0">
      <p className="flex items-center gap-2 text-sm leading-5.5">
        <ReviewStatus review={review} />
        <span className="text-muted text-xs">{review.closed_at && <Clock at={review.closed_at} />}</span>
      </p>
      {words && <PlainText text={words} />}
    </div>
  );
}

export function History({ card: { run, attempt, earlier_steps, earlier_feedback } }: { card: Card }) {
  const project = useProject();
  return (
    <div className="mt-1 border-t pt-1">
      {earlier_feedback.length > 0 && (
        <Labelled label="Earlier answers">
          <div className="grid grid-cols-1 gap-2">
            {earlier_feedback.map((review) => (
              <Feedback key={review.id} review={review} />
            ))}
          </div>
        </Labelled>
      )}
      {earlier_steps.length > 0 && (
        <Labelled label="Earlier steps">
          {earlier_steps.map((row) => (
            <Link
              key={row.position}
              href={paths.attempt(project, run.id, row.position)}
              prefetch={false}
              className="-mx-1.5 flex h-6 items-center gap-2 rounded-md px-1.5 text-sm hover:bg-fill"
            >
              <span className="shrink-0 text-muted">{stepLabel(row)}</span>
              <span className="flex-1 truncate">{row.title}</span>
              <Status {...STATE_LOOKS[row.state]} className="text-xs">
                {STATE_LOOKS[row.state].word}
              </Status>
            </Link>
          ))}
        </Labelled>
      )}
      <Labelled label="Run">
        <Link
          href={attempt ? paths.attempt(project, run.id, attempt.position) : paths.run(project, run.id)}
          prefetch={false}
          className="link text-sm leading-5.5 wrap-anywhere"
        >
          {run.title}
        </Link>
        {run.title !== run.id && <p className="font-mono text-muted text-xs wrap-anywhere">{run.id}</p>}
      </Labelled>
    </div>
  );
}
