"use client";

import { Bot } from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode } from "react";
import { Feedback } from "@/components/review/history";
import { STATE_LOOKS, stepLabel } from "@/components/step/looks";
import { AgentText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { ConversationEntry } from "@/lib/contract/conversation";
import type { ReviewSummary } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { describeReasons, KIND_TEXT } from "@/lib/wording/labels";
import { MessageLine } from "../message-line";
import { describeMoment } from "../moment-entry";
import { CallsEntry, type View, Words } from "./calls-entry";

type StepProps<Type> = { run: string; entry: Extract<ConversationEntry, { type: Type }> };

export const Entry = memo(function Entry({ entry, ...view }: View & { entry: ConversationEntry }) {
  switch (entry.type) {
    case "prompt":
      return <Prompt run={view.run} entry={entry} />;
    case "calls":
      return <CallsEntry entry={entry} {...view} />;
    case "report":
      return <Report run={view.run} entry={entry} />;
    case "sub_agent":
      return (
        <p className="flex items-center gap-2 px-1.5 pt-2 pb-1 text-muted text-xs">
          <Bot className="size-3.5" />
          <span className="truncate font-medium text-ink">{entry.name}</span>
          <span className="shrink-0">Sub-agent · {plural(entry.call_count, "call")}</span>
        </p>
      );
    case "moment": {
      if (entry.moment.review) return <Decision review={entry.moment.review} />;
      if (entry.moment.message)
        return (
          <div className="py-2">
            <div className="-mx-1.5 rounded-md bg-fill px-3 pt-1 pb-2">
              <MessageLine run={view.run} message={entry.moment.message} />
            </div>
          </div>
        );
      const { words, ...look } = describeMoment(entry.moment);
      return (
        <div className="px-1.5 py-2">
          <Heading at={entry.moment.at}>
            <Status {...look} className="*:whitespace-normal">
              {words}
            </Status>
          </Heading>
        </div>
      );
    }
  }
});

function Heading({ at, children }: { at: string | null; children: ReactNode }) {
  return (
    <div className="flex min-h-6 items-center gap-3 text-muted text-xs">
      <p className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3">{children}</p>
      {at && <Clock at={at} seconds />}
    </div>
  );
}

function Decision({ review }: { review: ReviewSummary }) {
  const project = useProject();
  return (
    <div className="px-1.5 py-2">
      <Heading at={review.created_at}>
        <Link href={paths.reviewInQueue(project, review.id)} prefetch={false} className="link truncate py-1">
          {KIND_TEXT[review.kind]}
          {review.kind === "step" || review.kind === "plan" ? " review" : `: ${review.title}`}
        </Link>
      </Heading>
      <Feedback review={review} />
    </div>
  );
}

const useFieldAddress = (run: string, position: number, field: string) =>
  apiUrl(useProject(), `${runPath(run)}/attempts/${position}/${field}`);

function Prompt({ run, entry: { step, text, reviews } }: StepProps<"prompt">) {
  const href = useFieldAddress(run, step.position, "instruction");
  return (
    <div className={step.position > 1 ? "pt-6 pb-1" : "pt-2 pb-1"}>
      <div className="-mx-1.5 rounded-md bg-fill px-3 pt-1.5 pb-2.5">
        <Heading at={step.started_at}>
          <span className="font-medium">{stepLabel(step)} · Asked</span>
        </Heading>
        {text.text ? <AgentText value={text} href={href} /> : <p className="text-muted">Not recorded</p>}
      </div>
      {reviews.map((review) => (
        <Decision key={review.id} review={review} />
      ))}
    </div>
  );
}

function Report({ run, entry: { step, text, words, reviews } }: StepProps<"report">) {
  const project = useProject();
  const href = useFieldAddress(run, step.position, "actual_output");
  const { word, ...look } = STATE_LOOKS[step.state];
  const verdict = describeReasons(step.triggers) || (step.state !== "clean" && step.state !== "unconfirmed" && word);
  const status = verdict && <Status {...look}>{verdict}</Status>;
  return (
    <div className="pb-1">
      {words && <Words run={run} position={step.position} words={words} />}
      {step.reported_at || text.text ? (
        <div className="-mx-1.5 mt-2 rounded-md border px-[11px] pt-1.5 pb-2.5">
          <Heading at={step.reported_at}>
            <span className="font-medium">Report</span>
            {status}
            <Link href={paths.attempt(project, run, step.position)} prefetch={false} className="link py-1">
              See the evidence
            </Link>
          </Heading>
          {text.text ? <AgentText value={text} href={href} /> : <p className="text-muted">Said nothing</p>}
        </div>
      ) : (
        <p className="px-1.5 py-2 text-muted text-xs">
          {step.state === "unfinished" ? "This step never reported." : "No report yet."}
        </p>
      )}
      {reviews.map((review) => (
        <Decision key={review.id} review={review} />
      ))}
    </div>
  );
}
