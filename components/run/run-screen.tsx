"use client";

import { CircleAlert, FolderGit2, OctagonAlert, Pause, Unplug } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useMemo, useState } from "react";
import { Ago, Clock, TimeSpan } from "@/components/text/time";
import { Checkbox } from "@/components/ui/fields";
import { Crumb, Page } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { shortDuration } from "@/lib/client/clock";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useProject } from "@/lib/client/viewer";
import type { Outline } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { describeCost } from "@/lib/wording/amounts";
import { describeTask, MODE_TEXT, REASON_TEXT } from "@/lib/wording/labels";
import { Changes } from "./changes";
import { Conversation } from "./conversation/conversation";
import { isProblem, statesOf } from "./layout-timeline";
import { RunBudgets } from "./run-budgets";
import { RunControls } from "./run-controls";
import { RunStatus } from "./run-status";
import { RunStrip } from "./run-strip";
import { type RunTab, RunTabs } from "./run-tabs";
import { describeAgent, describePlace } from "./run-words";
import { TellAgent } from "./tell-agent";
import { Timeline } from "./timeline";

const SOURCE_TEXT = {
  step_files: "From step files",
  transcript: "Derived from a transcript",
  recovery_file: "From a recovery file",
};

export function RunScreen({ runId }: { runId: string }) {
  const project = useProject();
  const params = useSearchParams();
  const query = useResource(resources.outline(runId));
  const outline = query.data;
  const states = useMemo(() => statesOf(outline?.marks ?? ""), [outline?.marks]);
  const [from = "", to = ""] = [outline?.run.created_at, outline?.run.ended_at ?? outline?.run.last_seen_at];
  const span = useMemo((): [string, string] => [from, to], [from, to]);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  if (!outline) return <Pending query={query} />;

  const { run } = outline;
  const target = Number(params.get("at")) || 0;
  const problemsOnly = params.has("problems");
  const call = params.get("call");
  const named = params.get("tab");
  const tab: RunTab = named === "changes" || named === "conversation" ? named : "steps";
  return (
    <Page
      lead={<Crumb href={paths.runs(project)}>Runs</Crumb>}
      title={run.id}
      tools={<RunControls run={run} />}
      bodyRef={setScroller}
    >
      <div className="mx-auto w-full max-w-5xl px-4 pb-16 md:px-6">
        <Summary outline={outline} />
        {!run.imported && <TellAgent key={run.id} run={run} />}
        <div className="sticky top-0 z-10 -mx-2 flex flex-wrap items-center gap-x-4 gap-y-1 border-b bg-page px-2 py-2">
          <RunTabs run={run} tab={tab} />
          {tab === "steps" && states.length > 1 && (
            <div className="flex min-w-64 flex-1 items-center gap-4">
              <div className="min-w-0 flex-1">
                <RunStrip
                  states={states}
                  current={target}
                  onJump={(at) => setParams({ at, ...(!isProblem(states[at - 1] ?? "clean") && { problems: null }) })}
                />
              </div>
              <Checkbox
                className="shrink-0 text-sm text-soft"
                checked={problemsOnly}
                onChange={(event) => setParams({ problems: event.target.checked ? 1 : null })}
              >
                Problems only
              </Checkbox>
            </div>
          )}
        </div>
        <TimeSpan value={span}>
          {tab === "steps" && (
            <Timeline
              key={String(problemsOnly)}
              outline={outline}
              states={states}
              target={target}
              problemsOnly={problemsOnly}
            />
          )}
          {tab === "changes" && <Changes run={run.id} />}
          {tab === "conversation" && scroller && <Conversation key={call} run={run} call={call} scroller={scroller} />}
        </TimeSpan>
      </div>
    </Page>
  );
}

function Summary({ outline: { run, source, failures, ticket } }: { outline: Outline }) {
  const project = useProject();
  const place = describePlace(run);
  const duration = shortDuration(Date.parse(run.ended_at ?? run.last_seen_at) - Date.parse(run.created_at));
  return (
    <div className="grid grid-cols-1 gap-2 pt-5 pb-2">
      <h2 className="line-clamp-2 font-semibold text-lg wrap-anywhere md:text-xl">{run.title}</h2>
      <p className="flex flex-wrap items-center gap-x-4 gap-y-1 text-sm text-soft wrap-anywhere">
        <RunStatus run={run} />
        <span>{describeAgent(run)}</span>
        {place && (
          <span className="flex items-center gap-1">
            <FolderGit2 className="size-3.5 text-muted" />
            {place}
          </span>
        )}
        {run.status === "running" && (
          <span>
            Last seen <Ago at={run.last_seen_at} />
          </span>
        )}
        <span title="From its start until it ended or was last seen">
          {run.status === "running" ? `${duration} so far` : `Lasted ${duration}`}
        </span>
        {run.usage && <span>{describeCost(run.usage.cost_usd)}</span>}
      </p>
      <p className="-mt-1 flex flex-wrap items-center gap-x-4 gap-y-1 text-muted text-xs leading-5 wrap-anywhere">
        <span>{source ? SOURCE_TEXT[source] : MODE_TEXT[run.mode]}</span>
        <span className="empty:hidden">
          {run.step_count > 0 && plural(run.step_count, "step")}
          {run.flagged_count > 0 && `, ${run.flagged_count} flagged`}
        </span>
        <span>
          Started <Clock at={run.created_at} />
        </span>
        {run.owner && run.on_behalf_of && <span>For {run.on_behalf_of}</span>}
        {ticket && (
          <Link href={paths.ticketInProject(project, ticket.id)} prefetch={false} className="link">
            Ticket: {ticket.title}
          </Link>
        )}
        {!ticket && run.task_url && /^https?:\/\//.test(run.task_url) && (
          <a href={run.task_url} target="_blank" rel="noreferrer nofollow" className="link">
            {run.task_url}
          </a>
        )}
      </p>
      <RunBudgets run={run} />
      {run.unpermitted_count > 0 && (
        <Notice tone="red" icon={OctagonAlert}>
          {plural(run.unpermitted_count, "call")} ran without permission. Check what{" "}
          {run.unpermitted_count === 1 ? "it" : "they"} did, and why the agent's harness did not hold{" "}
          {run.unpermitted_count === 1 ? "it" : "them"}.
        </Notice>
      )}
      {failures.map(({ task_id, action, error, stop_reason }) => (
        <Notice key={task_id} tone={stop_reason ? "red" : "grey"} icon={CircleAlert}>
          {stop_reason && `${REASON_TEXT[stop_reason]}. `}
          Last failure of {describeTask({ task_id, task_scope_id: null })}:{" "}
          <span className="font-mono text-xs">{action}</span>
          <span className="block text-soft wrap-anywhere">{error}</span>
        </Notice>
      ))}
      {run.key_revoked && run.status === "running" && (
        <Notice tone="grey" icon={Unplug}>
          This run's key was revoked, so its agent can no longer report or collect an answer. Stop the run to close it.
        </Notice>
      )}
      {run.paused && run.status === "running" && !run.key_revoked && (
        <Notice tone="amber" icon={Pause}>
          {run.braked ? "Paused by the emergency brake." : "Paused."} Whatever the agent does next waits for a person.
        </Notice>
      )}
    </div>
  );
}
