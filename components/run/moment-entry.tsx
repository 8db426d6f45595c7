"use client";

import { Pause, Play, RotateCcw, SlidersHorizontal } from "lucide-react";
import Link from "next/link";
import { Feedback } from "@/components/review/history";
import { lookOf } from "@/components/review/looks";
import { Clock } from "@/components/text/time";
import type { Look } from "@/components/ui/status";
import { useProject } from "@/lib/client/viewer";
import { paths } from "@/lib/contract/paths";
import type { Mode, RunStatus } from "@/lib/contract/runs";
import type { Moment } from "@/lib/contract/timeline";
import { KIND_TEXT, MODE_TEXT, RUN_STATUS_TEXT } from "@/lib/contract/wording";
import { RUN_LOOKS } from "./run-status";
import { ENTRY_ROW, TimelineEntry } from "./timeline-entry";

function describe({ type, detail, actor }: Moment): Look & { words: string } {
  const by = actor.type === "agent" ? "" : ` by ${actor.name}`;
  if (type === "run.ended")
    return { ...RUN_LOOKS[detail as RunStatus], words: RUN_STATUS_TEXT[detail as RunStatus] + by };
  if (type === "run.paused") return { tone: "amber", icon: Pause, words: `Paused${by}` };
  if (type === "run.resumed") return { tone: "grey", icon: Play, words: `Resumed${by}` };
  if (type === "run.reopened") return { tone: "grey", icon: RotateCcw, words: `Reopened${by}` };
  return {
    tone: "grey",
    icon: SlidersHorizontal,
    words: `Mode changed${by}: ${MODE_TEXT[detail as Mode].toLowerCase()}`,
  };
}

export function MomentEntry({ moment }: { moment: Moment }) {
  const project = useProject();
  const { review } = moment;
  const time = (
    <span className="text-muted text-xs">
      <Clock at={moment.at} timeOnly />
    </span>
  );
  if (review) {
    return (
      <TimelineEntry {...lookOf(review)}>
        <Link href={paths.reviewInQueue(project, review.id)} prefetch={false} className={ENTRY_ROW}>
          <span className="shrink-0 text-muted">{KIND_TEXT[review.kind]}</span>
          <span className="flex-1 truncate font-medium">{review.title}</span>
          {time}
        </Link>
        <div className="px-2 pb-2">
          <Feedback review={review} />
        </div>
      </TimelineEntry>
    );
  }
  const { words, ...look } = describe(moment);
  return (
    <TimelineEntry {...look}>
      <p className="flex min-h-9 items-center justify-between gap-3 px-2 text-sm text-soft">
        {words}
        {time}
      </p>
    </TimelineEntry>
  );
}
