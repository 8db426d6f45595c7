"use client";

import clsx from "clsx";
import { Check, CircleDashed, X } from "lucide-react";
import type { ReactNode } from "react";
import { AgentList, AgentText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Labelled } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Claim } from "@/lib/contract/evidence";
import type { Excerpt, ListExcerpt } from "@/lib/contract/excerpt";
import type { Trigger } from "@/lib/contract/reviews";
import type { AttemptView } from "@/lib/contract/timeline";
import { MarkedClaims } from "./marked-claims";
import { ToolChips } from "./tool-chips";

type Side = { parts: ReactNode[]; differs?: boolean };
type Row = { label: string; said: Side; did: Side };

const isEmpty = (side: Side) => !side.parts.some(Boolean);

const COLUMNS = "grid grid-cols-1 gap-x-4 @xl:grid-cols-[6.5rem_minmax(0,1fr)_minmax(0,1fr)]";

function Cell({ side, heading }: { side: Side; heading: string }) {
  return (
    <div
      className={clsx(
        "group/cell min-w-0 space-y-1.5 rounded-md py-1.5",
        side.differs && "-mx-2 bg-violet-tint px-2 @xl:mr-0",
        isEmpty(side) && "hidden @xl:block",
      )}
    >
      <div className="mb-0 text-muted text-xs group-has-data-prefix/cell:sr-only @xl:sr-only">{heading}</div>
      {isEmpty(side) ? (
        <span role="img" aria-label="Nothing stated" className="text-muted">
          —
        </span>
      ) : (
        side.parts
      )}
    </div>
  );
}

function MetCommitment({ met }: { met: boolean | null }) {
  const look =
    met === null
      ? ({ tone: "grey", icon: CircleDashed } as const)
      : met
        ? ({ tone: "grey", icon: Check } as const)
        : ({ tone: "violet", icon: X } as const);
  const words =
    met === null ? "Did not say whether it met its commitment" : `Says it ${met ? "met" : "missed"} its commitment`;
  return (
    <Status {...look} className="text-xs">
      {words}
    </Status>
  );
}

/** What the agent said it would do, field by field beside what it reports. `whole` is for a plan that awaits approval. */
export function Comparison({
  attempt,
  whole,
  hideInstruction,
  claims = [],
}: {
  attempt: AttemptView;
  whole?: boolean;
  hideInstruction?: boolean;
  claims?: Claim[];
}) {
  const project = useProject();
  const { pre, post } = attempt;
  const fired = (...triggers: Trigger[]) => triggers.some((trigger) => attempt.triggers.includes(trigger));
  const href = (field: string) => apiUrl(project, `${runPath(attempt.run_id)}/attempts/${attempt.position}/${field}`);
  const text = (field: string, value: Excerpt | undefined) =>
    value?.text && <AgentText key={field} value={value} href={href(field)} whole={whole} />;
  const list = (field: string, value: ListExcerpt | undefined, prefix?: string) =>
    value?.items.length ? (
      <AgentList key={field} value={value} href={href(field)} prefix={prefix} whole={whole} />
    ) : null;
  const tools = (field: string, value: ListExcerpt | undefined, marks = {}) =>
    value?.items.length ? <ToolChips key={field} tools={value} href={href(field)} {...marks} /> : null;

  const output =
    post &&
    (post.actual_output.text ? (
      <MarkedClaims key="report" run={attempt.run_id} claims={claims}>
        <AgentText
          value={post.actual_output}
          href={href("actual_output")}
          whole={whole}
          keep={claims.map(({ quote }) => quote)}
        />
      </MarkedClaims>
    ) : (
      <p key="none" className="text-muted">
        No output
      </p>
    ));
  // Coding agents never say, and a line about that on each of their steps tells nothing.
  const saysOfCommitment = post && (post.met_commitment !== null || attempt.call_count === 0);
  const rows: Row[] = [
    {
      label: post ? "Result" : "Expects",
      said: { parts: [text("predicted_output", pre?.predicted_output)] },
      did: {
        parts: [output, saysOfCommitment && <MetCommitment key="met" met={post.met_commitment} />],
        differs: fired("commitment_not_met"),
      },
    },
    {
      label: "Approach",
      said: { parts: [text("approach", pre?.approach)] },
      did: { parts: [list("decisions", post?.decisions, "Decided")] },
    },
    {
      label: "Tools",
      said: { parts: [tools("tools_planned", pre?.tools_planned)] },
      did: {
        parts: [
          tools("tools_used", post?.tools_used, { unplanned: attempt.unplanned_tools, unused: attempt.unused_tools }),
        ],
        differs: fired("unplanned_tools"),
      },
    },
    {
      label: "Limits",
      said: { parts: [list("scope_in", pre?.scope_in, "In scope"), list("scope_out", pre?.scope_out, "Out of scope")] },
      did: { parts: [list("deviations", post?.deviations, "Deviation")], differs: fired("scope_deviation") },
    },
    {
      label: "Assumptions",
      said: { parts: [list("assumptions", pre?.assumptions)], differs: fired("excess_assumptions") },
      did: { parts: [list("unexpected", post?.unexpected, "Unexpected")], differs: fired("unexpected_results") },
    },
    {
      label: "Concerns",
      said: { parts: [] },
      did: { parts: [list("concerns", post?.concerns)], differs: fired("concerns_raised") },
    },
  ].filter((row) => !isEmpty(row.said) || !isEmpty(row.did));
  const paired = rows.some((row) => !isEmpty(row.said)) && post;

  return (
    <div className="@container">
      {!pre && (
        <p className="py-1.5 text-muted">
          The commitment of this attempt was overwritten in its file before the import.
        </p>
      )}
      {pre && !hideInstruction && (
        <Labelled label="Asked">
          {text("instruction", pre.instruction) || <span className="text-muted">Not recorded</span>}
        </Labelled>
      )}
      {pre && (
        <Labelled label="Understood as">
          {text("interpretation", pre.interpretation) || <p className="text-muted">Did not say</p>}
          <p className="flex flex-wrap gap-x-3 text-muted text-xs empty:hidden">
            {pre.confidence && (
              <span className={clsx(fired("low_confidence") && "-mx-1 rounded bg-violet-tint px-1 text-violet")}>
                Confidence: {pre.confidence.toLowerCase()}
              </span>
            )}
            {attempt.interpretation_derived && pre.interpretation.text && (
              <span>
                {attempt.from_transcript ? "Derived from a transcript" : "Taken from the agent's words afterwards"}
              </span>
            )}
          </p>
        </Labelled>
      )}
      {paired ? (
        <div className="mt-2 divide-y">
          <div className={clsx(COLUMNS, "caption hidden pb-1.5 @xl:grid")}>
            <span />
            <span>
              Said it would · <Clock at={attempt.started_at} />
            </span>
            <span>
              Reports it did
              {attempt.reported_at && (
                <>
                  {" "}
                  · <Clock at={attempt.reported_at} />
                </>
              )}
            </span>
          </div>
          {rows.map(({ label, said, did }) => (
            <div key={label} className={clsx(COLUMNS, "py-1")}>
              <div className="caption pt-2 @max-xl:text-ink @xl:pt-[9px]">{label}</div>
              <Cell side={said} heading="Said it would" />
              <Cell side={did} heading="Reports it did" />
            </div>
          ))}
        </div>
      ) : (
        rows.map(({ label, said, did }) => (
          <Labelled key={label} label={label}>
            <div className={clsx("space-y-1.5", did.differs && "-mx-2 -my-1 rounded-md bg-violet-tint px-2 py-1")}>
              {post ? did.parts : said.parts}
            </div>
          </Labelled>
        ))
      )}
      {pre?.metadata.text && <Labelled label="Metadata">{text("metadata", pre.metadata)}</Labelled>}
    </div>
  );
}
