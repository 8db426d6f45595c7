"use client";

import { CircleCheck, Footprints, UnfoldVertical } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Empty, Failure } from "@/components/ui/states";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import type { AttemptState, Outline } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { AttemptEntry } from "./attempt-entry";
import { asRanges, isProblem, layOutTimeline } from "./layout-timeline";
import { MomentEntry } from "./moment-entry";
import { StepColumns } from "./step-row";
import { ENTRY_ROW, TimelineEntry } from "./timeline-entry";

/** Entries on screen at once. Only their rows are fetched, however long the run. */
const WINDOW = 120;
const UNFOLD_BY = 50;
/** Each open step costs a request, so only the first few problems open by themselves. */
const OPEN_UNASKED = 5;

type Props = { outline: Outline; states: AttemptState[]; target: number; problemsOnly: boolean };

export function Timeline({ outline: { run, moments, moments_hidden }, states, target, problemsOnly }: Props) {
  const [unfolded, setUnfolded] = useState<[number, number][]>([]);
  const [paged, setPaged] = useState<{ target: number; start: number }>();
  const [toggled, setToggled] = useState<Record<number, boolean>>({});

  const entries = layOutTimeline(states, moments, {
    problemsOnly,
    isUnfolded: (position) =>
      (target > 0 && Math.abs(position - target) <= 1) ||
      unfolded.some(([from, to]) => position >= from && position <= to),
  });
  const targetIndex = entries.findIndex((entry) => entry.type === "attempt" && entry.position === target);
  const start = paged?.target === target ? paged.start : targetIndex < WINDOW ? 0 : targetIndex - 10;
  const visible = entries.slice(start, start + WINDOW);
  const later = entries.length - start - visible.length;

  const attempts = visible.filter((entry) => entry.type === "attempt");
  const query = useResource(resources.attemptRows(run.id, asRanges(attempts.map(({ position }) => position))), {
    enabled: attempts.length > 0,
    keepPrevious: true,
  });
  const rows = new Map(query.data?.items.map((row) => [row.position, row]));
  const problems = attempts
    .filter(({ state }) => isProblem(state) && state !== "unfinished" && state !== "troubled")
    // Where nobody was asked, a row that states its finding has said it all.
    .filter(({ position }) => !(rows.get(position)?.handling && rows.get(position)?.evidence?.finding))
    .slice(0, OPEN_UNASKED);
  const opensUnasked = (position: number, state: AttemptState) =>
    position === target ||
    state === "waiting" ||
    states.length === 1 ||
    problems.some((entry) => entry.position === position);

  if (entries.length === 0) {
    return problemsOnly ? (
      <Empty icon={CircleCheck} title="No step was flagged" />
    ) : (
      <Empty icon={Footprints} title="No steps yet">
        They appear here as the agent commits to them.
      </Empty>
    );
  }
  const turnTo = (index: number, button: Element) => {
    setPaged({ target, start: Math.max(index, 0) });
    button.parentElement?.scrollIntoView();
  };
  return (
    <div className="@container grid scroll-mt-12 grid-cols-1 gap-2 pt-3">
      <Failure error={query.data ? null : query.error} onRetry={query.refetch} />
      {moments_hidden && (
        <p className="text-muted text-xs">Only the latest questions, pauses and stops are shown between the steps.</p>
      )}
      {start > 0 && (
        <Button onClick={(event) => turnTo(start - WINDOW, event.currentTarget)}>
          Earlier ({start.toLocaleString("en")})
        </Button>
      )}
      {attempts.length > 0 && <StepColumns />}
      <ol aria-label="Timeline">
        {visible.map((entry) => {
          if (entry.type === "moment") return <MomentEntry key={entry.moment.id} run={run.id} moment={entry.moment} />;
          if (entry.type === "fold") {
            const { from, to } = entry;
            return (
              <TimelineEntry key={`fold-${from}`} tone="grey" icon={UnfoldVertical}>
                <button
                  type="button"
                  className={`${ENTRY_ROW} text-muted`}
                  onClick={() => setUnfolded([...unfolded, [from, Math.min(to, from + UNFOLD_BY - 1)]])}
                >
                  {plural(to - from + 1, "step")} with nothing flagged
                </button>
              </TimelineEntry>
            );
          }
          const { position, state } = entry;
          const open = toggled[position] ?? opensUnasked(position, state);
          return (
            <AttemptEntry
              key={position}
              run={run}
              state={state}
              row={rows.get(position)}
              open={open}
              targeted={position === target}
              onToggle={() => setToggled({ ...toggled, [position]: !open })}
            />
          );
        })}
      </ol>
      {later > 0 && (
        <Button onClick={(event) => turnTo(start + WINDOW, event.currentTarget)}>
          Later ({later.toLocaleString("en")})
        </Button>
      )}
    </div>
  );
}
