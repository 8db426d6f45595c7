"use client";

import clsx from "clsx";
import { Check, ChevronRight, CircleDashed, X } from "lucide-react";
import { useState } from "react";
import { AgentText } from "@/components/text/agent-text";
import { Pending, ShowMore } from "@/components/ui/states";
import { usePages, useResource } from "@/lib/client/api";
import { apiUrl, resources, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { plural } from "@/lib/contract/text";
import type { AttemptView, CallRow } from "@/lib/contract/timeline";
import { ArgumentsExcerpt } from "./call-arguments";

const SHOWN_UNASKED = 8;

export function CallList({ attempt }: { attempt: AttemptView }) {
  const [open, setOpen] = useState(attempt.call_count <= SHOWN_UNASKED);
  const { query, items } = usePages(resources.calls(attempt.run_id, attempt.position), { enabled: open });
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 items-center gap-1 text-sm"
      >
        <span>
          {plural(attempt.call_count, "tool call")}
          {attempt.failed_call_count > 0 && <span className="text-red">, {attempt.failed_call_count} failed</span>}
        </span>
        <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
      </button>
      {open && !items && <Pending query={query} />}
      {open && items && (
        <ol className="-mx-1.5">
          {items.map((call) => (
            <CallItem key={call.call_id} run={attempt.run_id} call={call} />
          ))}
        </ol>
      )}
      {open && <ShowMore query={query} />}
    </div>
  );
}

function Result({ success }: { success: boolean | null }) {
  if (success === null)
    return <CircleDashed role="img" aria-hidden={false} aria-label="No result" className="size-3.5 text-muted" />;
  const Icon = success ? Check : X;
  return (
    <Icon
      role="img"
      aria-hidden={false}
      aria-label={success ? "Succeeded" : "Failed"}
      className={clsx("size-3.5", success ? "text-muted" : "text-red")}
    />
  );
}

function CallItem({ run, call }: { run: string; call: CallRow }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-7 w-full items-center gap-2 rounded-md px-1.5 text-left text-xs hover:bg-fill"
      >
        <Result success={call.success} />
        <span className="max-w-2/5 shrink-0 truncate font-medium">{call.tool}</span>
        <span className="flex-1 truncate font-mono text-soft">{call.summary}</span>
        {call.success === false && <span className="text-red">Failed</span>}
        {call.source_agent && <span className="max-w-24 truncate text-muted">{call.source_agent}</span>}
      </button>
      {open && <CallDetail run={run} id={call.call_id} />}
    </li>
  );
}

function CallDetail({ run, id }: { run: string; id: string }) {
  const project = useProject();
  const query = useResource(resources.call(run, id));
  if (!query.data) return <Pending query={query} />;
  const href = (field: string) => apiUrl(project, `${runPath(run)}/calls/${encodeURIComponent(id)}/${field}`);
  return (
    <div className="mb-2 ml-3 grid grid-cols-1 gap-1 border-l pl-4">
      <p className="caption">Arguments</p>
      <ArgumentsExcerpt value={query.data.args} href={href("args")} />
      <p className="caption mt-1">Output</p>
      {query.data.output.text ? (
        <AgentText value={query.data.output} href={href("output")} as="output" />
      ) : (
        <p className="text-muted text-xs">None recorded</p>
      )}
    </div>
  );
}
