import { AgentText, PlainText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import { useResource } from "@/lib/client/api";
import { apiUrl, resources, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { CallRequest } from "@/lib/contract/calls";
import { wholeOf } from "@/lib/contract/excerpt";
import { plural } from "@/lib/text/plain";

/** The request holds only one short line of the error, so the whole of it is read from the call that failed. */
function WholeError({ run, callId, summary }: { run: string; callId?: string | null; summary: string }) {
  const project = useProject();
  const error = useResource(resources.call(run, callId ?? ""), { enabled: Boolean(callId) }).data?.error;
  if (!callId || !error?.text) return <AgentText value={wholeOf(summary)} as="output" />;
  const href = apiUrl(project, `${runPath(run)}/calls/${encodeURIComponent(callId)}/error`);
  return <AgentText value={error} href={href} as="output" />;
}

export function WhatFailed({ run, request }: { run: string; request: CallRequest }) {
  const { failure, failed_tool, failed_summary, diagnosis } = request;
  return (
    <>
      {failure && (
        <Labelled label="What failed">
          <AgentText value={wholeOf(failure.action || (failed_tool ?? ""))} as="code" />
          <div className="text-red">
            <WholeError run={run} callId={failure.call_id} summary={failed_summary || "It gave no error."} />
          </div>
          {(failure.output || failure.notes.length > 0) && (
            <details className="text-xs">
              <summary className="w-fit py-1 text-muted">
                {[
                  failure.output && "Its output",
                  failure.notes.length > 0 && `${plural(failure.notes.length, "read")} since`,
                ]
                  .filter(Boolean)
                  .join(" and ")}
              </summary>
              <div className="grid grid-cols-1 gap-1.5 border-l pl-3">
                {failure.output && <AgentText value={wholeOf(failure.output)} as="output" whole />}
                {failure.notes.map((note, index) => (
                  <PlainText key={index} text={note} className="font-mono text-soft" />
                ))}
              </div>
            </details>
          )}
        </Labelled>
      )}
      {diagnosis && (
        <Labelled label="Its diagnosis">
          <AgentText value={wholeOf(diagnosis)} />
        </Labelled>
      )}
    </>
  );
}

const LIMIT_TEXT: Record<string, string> = {
  operation_failures: "failures of that call",
  episode_failures: "failures since progress",
  check_loop: "failed checks",
  review_rejects: "turned down by the model",
  stopped_op_retries: "tries of a stopped call",
};

export function FailureLimits({ request: { budgets } }: { request: CallRequest }) {
  if (budgets.length === 0) return null;
  return (
    <Labelled label="Failure limits">
      <ul className="flex flex-wrap gap-x-4 text-sm text-soft leading-5.5">
        {budgets.map(({ name, used, limit }) => (
          <li key={name} className={used >= limit ? "font-medium text-red" : undefined}>
            {used} of {limit} {LIMIT_TEXT[name]}
          </li>
        ))}
      </ul>
    </Labelled>
  );
}
