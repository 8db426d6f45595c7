"use client";

import {
  FileQuestion,
  Gauge,
  KeyRound,
  Layers,
  MessageSquare,
  OctagonAlert,
  OctagonPause,
  Pause,
  Play,
  RefreshCw,
  RotateCcw,
  SlidersHorizontal,
  TriangleAlert,
  Unplug,
  Wrench,
} from "lucide-react";
import Link from "next/link";
import { CallList } from "@/components/call/call-list";
import { Feedback } from "@/components/review/history";
import { lookOf } from "@/components/review/looks";
import { Clock } from "@/components/text/time";
import { STATUS_LOOKS } from "@/components/tickets/looks";
import type { Look } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { WorkStatus } from "@/lib/contract/handoffs";
import type { Mode } from "@/lib/contract/modes";
import type { EpisodeCause } from "@/lib/contract/recovery";
import type { StopReason } from "@/lib/contract/reviews";
import type { RunStatus } from "@/lib/contract/runs";
import type { Moment } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { describeExtension } from "@/lib/wording/budgets";
import { KIND_TEXT, MODE_TEXT, REASON_TEXT, RUN_STATUS_TEXT, WORK_STATUS_TEXT } from "@/lib/wording/labels";
import { MessageLine } from "./message-line";
import { RUN_LOOKS } from "./run-status";
import { ENTRY_ROW, TimelineEntry } from "./timeline-entry";

const EPISODE_CAUSES: Record<EpisodeCause, (who: string) => string> = {
  user_message: () => "its user wrote",
  restore: () => "the agent restarted",
  mode_change: () => "the mode changed",
  revise: (who) => `${who} asked for another way`,
  continued: (who) => `${who} let it go on`,
  pilot: () => "the pilot let it go on",
};

function describeOutsideAnswer({ stage, action, contradicts }: Record<string, unknown>): Look & { words: string } {
  const words = `Unverified: a response file for ${stage} says “${action}”`;
  return contradicts
    ? {
        tone: "red",
        icon: TriangleAlert,
        words:
          contradicts === action
            ? `${words}, with another edit than the one made here`
            : `${words}, which contradicts the answer given here, “${contradicts}”`,
      }
    : { tone: "violet", icon: FileQuestion, words };
}

export function describeMoment({ type, detail, actor, data = {} }: Omit<Moment, "after">): Look & { words: string } {
  if (type === "gate.answered_elsewhere") return describeOutsideAnswer(data);
  const by = actor.type === "agent" ? "" : ` by ${actor.name}`;
  if (type === "run.ended")
    return { ...RUN_LOOKS[detail as RunStatus], words: RUN_STATUS_TEXT[detail as RunStatus] + by };
  if (type === "run.budget_extended")
    return { tone: "grey", icon: Gauge, words: `${actor.name} extended ${describeExtension(data)}` };
  if (type === "episode.stopped")
    return {
      tone: "red",
      icon: OctagonPause,
      words: `Episode stopped, so further changes need a person. ${REASON_TEXT[detail as StopReason]}`,
    };
  if (type === "episode.started")
    return {
      tone: "grey",
      icon: RefreshCw,
      words: `New episode, with failure counts reset: ${EPISODE_CAUSES[detail as EpisodeCause](actor.name)}`,
    };
  if (type === "grant.ended")
    return {
      tone: "grey",
      icon: KeyRound,
      words: detail === "revoked" ? `Grant revoked${by}` : "Grant ended with the restart",
    };
  if (type === "handoff.written")
    return {
      ...STATUS_LOOKS[data.status as WorkStatus],
      words: `Handed off${by}: ${WORK_STATUS_TEXT[data.status as WorkStatus].toLowerCase()}`,
    };
  if (type === "snapshot.saved")
    return {
      tone: "grey",
      icon: Layers,
      words: `Snapshot of ${data.context}, ${plural(Number(data.tokens), "token")}`,
    };
  if (type === "run.paused") return { tone: "amber", icon: Pause, words: `Paused${by}` };
  if (type === "run.resumed") return { tone: "grey", icon: Play, words: `Resumed${by}` };
  const braked = type.startsWith("key.") ? "its key" : "the project";
  if (type === "project.paused" || type === "key.paused")
    return { tone: "amber", icon: OctagonPause, words: `Emergency brake pulled on ${braked}${by}` };
  if (type === "project.resumed" || type === "key.resumed")
    return { tone: "grey", icon: Play, words: `Emergency brake released on ${braked}${by}` };
  if (type === "key.revoked") return { tone: "grey", icon: Unplug, words: `Its key was revoked${by}` };
  if (type === "run.reopened") return { tone: "grey", icon: RotateCcw, words: `Reopened${by}` };
  return {
    tone: "grey",
    icon: SlidersHorizontal,
    words: `Mode changed${by}: ${MODE_TEXT[detail as Mode].toLowerCase()}`,
  };
}

export function MomentEntry({ run, moment }: { run: string; moment: Moment }) {
  const project = useProject();
  const { review } = moment;
  const time = (
    <span className="text-muted text-xs">
      <Clock at={moment.at} />
    </span>
  );
  if (moment.calls) {
    return (
      <TimelineEntry
        {...(moment.calls.unpermitted_count > 0 ? { tone: "red", icon: OctagonAlert } : { tone: "grey", icon: Wrench })}
      >
        <div className="@container px-2 py-1.5">
          <CallList
            run={run}
            of={{ after: Number(moment.detail) }}
            counts={moment.calls}
            startOpen={moment.after === 0 || moment.calls.unpermitted_count > 0}
          />
        </div>
      </TimelineEntry>
    );
  }
  if (moment.message) {
    return (
      <TimelineEntry tone="grey" icon={MessageSquare}>
        <div className="px-2 pt-1 pb-2">
          <MessageLine run={run} message={moment.message} />
        </div>
      </TimelineEntry>
    );
  }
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
  const { words, ...look } = describeMoment(moment);
  return (
    <TimelineEntry {...look}>
      <p className="flex min-h-9 items-center justify-between gap-3 px-2 py-1.5 text-sm text-soft wrap-anywhere">
        {moment.type === "snapshot.saved" ? (
          <Link
            href={paths.snapshot(project, String(moment.data?.context), String(moment.data?.snapshot_id))}
            prefetch={false}
            className="link"
          >
            {words}
          </Link>
        ) : (
          words
        )}
        {time}
      </p>
    </TimelineEntry>
  );
}
