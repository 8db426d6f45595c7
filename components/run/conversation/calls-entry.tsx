"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { CallLine, SourceAgent } from "@/components/call/call-item";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { shortDuration } from "@/lib/client/clock";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { ConversationEntry, SpokenCall } from "@/lib/contract/conversation";
import type { Excerpt } from "@/lib/contract/excerpt";
import { plural } from "@/lib/text/plain";

const SHORTEST_FOLD = 3;

export type View = {
  run: string;
  /** The call in the page's address. */
  linked: string | null;
  /** What the reader has opened or closed. */
  toggled: Record<string, boolean>;
  onToggle(id: string, open: boolean): void;
};

export function Words({ run, position, words }: { run: string; position: number | null; words: Excerpt }) {
  const href = apiUrl(useProject(), `${runPath(run)}/words/${position}`);
  return (
    <div className="px-1.5 pt-2.5 pb-1">
      <AgentText value={words} href={href} remark />
    </div>
  );
}

/** The agent's words end a stretch of reads. */
function stretchesOf(calls: SpokenCall[]): [SpokenCall, ...SpokenCall[]][] {
  const stretches: [SpokenCall, ...SpokenCall[]][] = [];
  for (const call of calls) if (call.words || !stretches.at(-1)?.push(call)) stretches.push([call]);
  return stretches;
}

export function CallsEntry({ entry, ...view }: View & { entry: Extract<ConversationEntry, { type: "calls" }> }) {
  return (
    <div className={clsx(entry.nested && "ml-3 border-l pl-2.5")}>
      {stretchesOf(entry.calls).map((calls) => {
        const [first] = calls;
        const id = `fold:${first.call_id}`;
        const folds = calls.length >= SHORTEST_FOLD;
        const open = !folds || (view.toggled[id] ?? calls.some(({ call_id }) => call_id === view.linked));
        return (
          <div key={id}>
            {first.words && <Words run={view.run} position={entry.position} words={first.words} />}
            {folds && (
              <button
                type="button"
                aria-expanded={open}
                onClick={() => view.onToggle(id, !open)}
                className="flex min-h-7 w-full items-center gap-x-2 rounded-md px-1.5 py-1 text-left text-muted text-xs hover:bg-fill"
              >
                <ChevronRight className={clsx("size-3.5", open && "rotate-90")} />
                <span className="shrink-0 font-medium text-soft">{plural(calls.length, "read")}</span>
                <span className="flex-1 truncate font-mono">{!open && namesOf(calls)}</span>
                <Clock at={first.at} seconds />
              </button>
            )}
            <div className={clsx(folds && "pl-5.5")}>
              {open && calls.map((call) => <Call key={call.call_id} call={call} named={entry.nested} {...view} />)}
            </div>
          </div>
        );
      })}
    </div>
  );
}

/** A path by its last part, so that the line has room for several. */
const namesOf = (calls: SpokenCall[]) =>
  [...new Set(calls.slice(0, 12).map(({ summary }) => summary.replace(/^\S*[/\\](?=\S+$)/, "")))].join(", ");

function Call({ call, named, run, linked, toggled, onToggle }: View & { call: SpokenCall; named: boolean }) {
  const id = `call:${call.call_id}`;
  const isLinked = call.call_id === linked;
  const open = toggled[id] ?? (isLinked || call.review?.status === "pending");
  const decision = call.review?.decision;
  // The wait for an answer is not the call's own time.
  const took = call.ended_at ? Date.parse(call.ended_at) - Date.parse(call.review?.closed_at ?? call.at) : 0;
  return (
    <div
      aria-current={isLinked ? "location" : undefined}
      className={clsx(isLinked && "my-1 scroll-mt-40 rounded-md pb-px outline outline-blue")}
    >
      <CallLine run={run} call={call} open={open} onToggle={() => onToggle(id, !open)}>
        {!named && <SourceAgent call={call} />}
        <span className="shrink-0 text-muted">
          {took >= 1_000 && <span className="max-md:hidden">took {shortDuration(took)} · </span>}
          <Clock at={call.at} seconds />
        </span>
      </CallLine>
      {!open && decision?.note && (
        <PlainText text={`${decision.decided_by.name}: ${decision.note}`} className="pb-1 pl-7 text-sm text-soft" />
      )}
    </div>
  );
}
