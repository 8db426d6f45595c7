"use client";

import clsx from "clsx";
import { Flag, OctagonAlert } from "lucide-react";
import Link from "next/link";
import { DiffStat } from "@/components/diff/diff-stat";
import { Ago } from "@/components/text/time";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { FleetRun } from "@/lib/contract/fleet";
import { plural } from "@/lib/text/plain";
import { describeCost } from "@/lib/wording/amounts";
import { summaryInWords } from "@/lib/wording/headline";
import { RunStatus, useIsSilent } from "./run-status";
import { describeAgent, describePlace } from "./run-words";

const COLUMNS =
  "gap-x-4 px-4 md:px-6 @3xl:grid @3xl:grid-cols-[minmax(0,4fr)_minmax(0,3fr)_6rem_5.5rem_5rem] @3xl:items-center";

export function FleetList({ runs }: { runs: FleetRun[] }) {
  return (
    <div className="@container">
      <div aria-hidden className={clsx(COLUMNS, "caption hidden border-b py-2")}>
        <span>Run</span>
        <span>Now</span>
        <span className="text-right">Changes</span>
        <span className="text-right">Cost</span>
        <span className="text-right">Last seen</span>
      </div>
      <ul>
        {runs.map((run) => (
          <FleetRow key={run.id} run={run} />
        ))}
      </ul>
    </div>
  );
}

/** What the run waits for, or else its latest work. */
function Activity({ run }: { run: FleetRun }) {
  const { waiting_for, call, step } = run;
  const silent = useIsSilent(run);
  if (waiting_for)
    return (
      <span className="text-ink">
        {run.pending_reviews > 1 && `1 of ${run.pending_reviews}: `}
        {waiting_for}
      </span>
    );
  if (call)
    return (
      <>
        {silent && "Last: "}
        {call.tool} <span className="font-mono">{summaryInWords(call.summary)}</span>
      </>
    );
  if (run.status === "running" && step)
    return `${step.reported ? "Reported step" : "Step"} ${step.number}: ${step.title}`;
  return [run.step_count > 0 && plural(run.step_count, "step"), run.call_count > 0 && plural(run.call_count, "call")]
    .filter(Boolean)
    .join(" · ");
}

function FleetRow({ run }: { run: FleetRun }) {
  const project = useProject();
  const place = describePlace(run) || (run.title === run.id ? "" : run.id);
  return (
    <li className="border-b">
      <Link
        href={paths.run(project, run.id)}
        prefetch={false}
        className={clsx(
          COLUMNS,
          "flex flex-wrap items-end gap-y-1 py-2.5 text-muted text-xs -outline-offset-2! hover:bg-panel",
        )}
      >
        <span className="grid w-full grid-cols-1 gap-0.5">
          <span className="truncate font-medium text-ink text-sm">{run.title}</span>
          <span className="truncate">{[describeAgent(run), place].filter(Boolean).join(" · ")}</span>
        </span>
        <span className="flex w-full flex-wrap items-center gap-x-3 gap-y-0.5 @3xl:grid @3xl:grid-cols-1">
          <span className="flex h-5 min-w-0 items-center gap-3">
            <RunStatus run={run} />
            {run.unpermitted_count > 0 && (
              <Status tone="red" icon={OctagonAlert}>
                Ran without permission
              </Status>
            )}
            {run.flagged_count > 0 && run.unpermitted_count === 0 && (
              <Status tone="violet" icon={Flag}>
                {run.flagged_count} flagged
              </Status>
            )}
          </span>
          <span className="truncate @3xl:min-h-4">
            <Activity run={run} />
          </span>
        </span>
        <span className="text-right @max-3xl:empty:hidden">{run.changes && <DiffStat {...run.changes} />}</span>
        <span className="text-right @max-3xl:empty:hidden">{run.usage && describeCost(run.usage.cost_usd)}</span>
        <span className="text-right">
          <span className="@3xl:sr-only">Seen </span>
          <Ago at={run.last_seen_at} />
        </span>
      </Link>
    </li>
  );
}
