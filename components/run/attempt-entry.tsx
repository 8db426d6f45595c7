"use client";

import clsx from "clsx";
import { ChevronRight, Link2 } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef } from "react";
import { EraseButton } from "@/components/audit/erase-button";
import { Delivery } from "@/components/review/delivery";
import { Feedback } from "@/components/review/history";
import { Reasons } from "@/components/review/reasons";
import { Evidence } from "@/components/step/evidence";
import { STATE_LOOKS, stepLabel } from "@/components/step/looks";
import { Clock } from "@/components/text/time";
import { ButtonLink } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Labelled } from "@/components/ui/page";
import { Loading, Pending } from "@/components/ui/states";
import { TONE_TEXT } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Run } from "@/lib/contract/runs";
import type { AttemptRow, AttemptState, AttemptView } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { describeReasons } from "@/lib/wording/labels";
import { ENTRY_ROW, TimelineEntry } from "./timeline-entry";

type Props = {
  run: Run;
  state: AttemptState;
  row: AttemptRow | undefined;
  open: boolean;
  targeted: boolean;
  onToggle(): void;
};

export function AttemptEntry({ run, state, row, open, targeted, onToggle }: Props) {
  const look = STATE_LOOKS[state];
  const element = useRef<HTMLLIElement>(null);
  const query = useResource(resources.attempt(run.id, row?.position ?? 0), { enabled: open && row !== undefined });
  // Again once its content is there, since until then the page may be too short to scroll that far.
  const drawn = query.data ? "content" : row ? "row" : "nothing";
  useEffect(() => {
    if (targeted && drawn !== "nothing") element.current?.scrollIntoView();
  }, [targeted, drawn]);

  if (!row) {
    return (
      <TimelineEntry ref={element} {...look}>
        <div className="-my-1">
          <Loading lines={1} />
        </div>
      </TimelineEntry>
    );
  }
  return (
    <TimelineEntry ref={element} {...look}>
      <button type="button" aria-expanded={open} onClick={onToggle} className={clsx(ENTRY_ROW, "max-md:flex-wrap")}>
        <span className="shrink-0 text-muted">{stepLabel(row)}</span>
        <span className="min-w-0 flex-1 font-medium max-md:order-last max-md:line-clamp-2 max-md:basis-full max-md:wrap-anywhere md:truncate">
          {row.title}
        </span>
        {row.call_count > 0 && (
          <span className="text-muted text-xs">
            {plural(row.call_count, "call")}
            {row.failed_call_count > 0 && <span className="text-red">, {row.failed_call_count} failed</span>}
          </span>
        )}
        <span
          className={clsx(
            "truncate text-xs",
            /^(clean|unconfirmed|troubled)$/.test(state) ? "sr-only" : TONE_TEXT[look.tone],
          )}
        >
          {look.word}
          {!open && row.triggers.length > 0 && (
            <span className="max-lg:hidden">: {describeReasons(row.triggers).toLowerCase()}</span>
          )}
        </span>
        <span className="ml-auto text-muted text-xs">
          <Clock at={row.started_at} timeOnly />
        </span>
        <ChevronRight className={clsx("-ml-1.5 size-3.5 text-muted", open && "rotate-90")} />
      </button>
      {open && (query.data ? <AttemptDetail run={run} attempt={query.data} /> : <Pending query={query} />)}
    </TimelineEntry>
  );
}

function describeSupervision({ reviews, reported, asked_call_count: asked }: AttemptView): string {
  if (reviews.length > 0) return "Supervised";
  if (asked > 0) return `A person was asked about ${plural(asked, "call")}`;
  return reported ? "Supervised" : "No person asked";
}

function AttemptDetail({ run, attempt }: { run: Run; attempt: AttemptView }) {
  const project = useProject();
  const { triggers, reviews, pre, post } = attempt;
  const phases = [
    pre ? "Committed" : "Commitment lost",
    post ? "Reported" : "Not reported",
    post && `Reconciled: ${triggers.length ? plural(triggers.length, "finding") : "nothing flagged"}`,
    post && describeSupervision(attempt),
  ];
  return (
    <div className="@container px-2 pb-4">
      {triggers.length > 0 && (
        <Labelled label="Flagged">
          <Reasons reasons={triggers} attempt={attempt} />
        </Labelled>
      )}
      <Evidence
        quiet
        attempt={attempt}
        hideInstruction={pre?.instruction.text.trim() === attempt.title && attempt.title.length < 70}
      />
      {reviews.map((review) => (
        <Labelled key={review.id} label={review.kind === "plan" ? "Plan review" : "Review"}>
          {review.status === "pending" ? (
            <ButtonLink href={paths.reviewInQueue(project, review.id)} variant="primary">
              Open the review
            </ButtonLink>
          ) : (
            <div className="flex flex-wrap items-start justify-between gap-x-4">
              <Feedback review={review} />
              <Link
                href={paths.reviewInQueue(project, review.id)}
                prefetch={false}
                className="flex h-6 items-center gap-3 text-muted text-xs"
              >
                <Delivery review={review} />
                <span className="link">Open</span>
              </Link>
            </div>
          )}
        </Labelled>
      ))}
      <div className="flex items-center gap-2 text-muted text-xs">
        <p className="mr-auto">{phases.filter(Boolean).join(" → ")}</p>
        <span className="max-w-40 truncate font-mono max-md:hidden">{attempt.step_id}</span>
        <EraseButton run={run.id} target={{ position: attempt.position }} what="this attempt" />
        <CopyButton text={`${run.url}?at=${attempt.position}`} label="Copy a link to this step" icon={<Link2 />} />
      </div>
    </div>
  );
}
