"use client";

import { Link2 } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef } from "react";
import { EraseButton } from "@/components/audit/erase-button";
import { Findings } from "@/components/evidence/findings";
import { Delivery } from "@/components/review/delivery";
import { Feedback } from "@/components/review/history";
import { Reasons } from "@/components/review/reasons";
import { Evidence } from "@/components/step/evidence";
import { lookOfStep, STATE_LOOKS } from "@/components/step/looks";
import { Observations } from "@/components/step/observations";
import { ButtonLink } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Labelled } from "@/components/ui/page";
import { Loading, Pending } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { apiUrl, resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Run } from "@/lib/contract/runs";
import type { AttemptState, AttemptView, StepLine } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { StepRow } from "./step-row";
import { TimelineEntry } from "./timeline-entry";

type Props = {
  run: Run;
  state: AttemptState;
  row: StepLine | undefined;
  open: boolean;
  targeted: boolean;
  onToggle(): void;
};

export function AttemptEntry({ run, state, row, open, targeted, onToggle }: Props) {
  const element = useRef<HTMLLIElement>(null);
  const query = useResource(resources.attempt(run.id, row?.position ?? 0), { enabled: open && row !== undefined });
  // It scrolls again once the content has loaded, because until then the page may be too short.
  const drawn = query.data ? "content" : row ? "row" : "nothing";
  useEffect(() => {
    if (targeted && drawn !== "nothing") element.current?.scrollIntoView();
  }, [targeted, drawn]);

  if (!row) {
    return (
      <TimelineEntry ref={element} {...STATE_LOOKS[state]}>
        <div className="-my-1">
          <Loading lines={1} />
        </div>
      </TimelineEntry>
    );
  }
  return (
    <TimelineEntry ref={element} {...lookOfStep(row)}>
      <StepRow row={row} open={open} onToggle={onToggle} />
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
  const resource = resources.stepEvidence(run.id, attempt);
  const query = useResource(resource);
  const evidence = query.data;
  const findings = evidence?.findings ?? [];
  const unexplained = triggers.filter((trigger) => !findings.some((finding) => finding.trigger === trigger));
  const phases = [
    pre ? "Committed" : "Commitment lost",
    post ? "Reported" : "Not reported",
    post && (triggers.length ? `${plural(triggers.length, "trigger")} fired` : "No trigger fired"),
    post && describeSupervision(attempt),
  ];
  return (
    <div className="@container px-2 pb-4">
      {triggers.length + findings.length > 0 && (
        <Labelled label={triggers.length > 0 ? "Flagged" : "Noticed"}>
          <Findings run={run.id} findings={findings} />
          <Reasons reasons={unexplained} attempt={attempt} />
        </Labelled>
      )}
      <Evidence
        quiet
        attempt={attempt}
        hideInstruction={pre?.instruction.text.trim() === attempt.title && attempt.title.length < 70}
        claims={evidence?.claims}
      >
        {evidence ? (
          <Observations
            run={run.id}
            evidence={evidence}
            href={apiUrl(project, resource.path, { download: "true" })}
            hasCalls={attempt.call_count > 0}
          />
        ) : (
          <Pending query={query} />
        )}
      </Evidence>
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
