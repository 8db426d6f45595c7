"use client";

import clsx from "clsx";
import { Link2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { EraseButton } from "@/components/audit/erase-button";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { CopyButton } from "@/components/ui/copy";
import { Pending } from "@/components/ui/states";
import { TONE_TEXT } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { apiUrl, resources, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { CallRow } from "@/lib/contract/timeline";
import { summaryInWords } from "@/lib/wording/headline";
import { CLASS_TEXT, ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { ArgumentsExcerpt } from "./call-arguments";
import { Consent, resultOf } from "./call-state";

type Props = { run: string; call: CallRow };

export function CallItem({ run, call, startOpen }: Props & { startOpen?: boolean }) {
  const [toggled, setOpen] = useState<boolean>();
  const open = toggled ?? startOpen ?? call.review?.status === "pending";
  return (
    <li>
      <CallLine run={run} call={call} open={open} onToggle={() => setOpen(!open)}>
        <SourceAgent call={call} />
      </CallLine>
    </li>
  );
}

/** `children` end the line. */
export function CallLine({
  run,
  call,
  open,
  onToggle,
  children,
}: Props & { open: boolean; onToggle(): void; children?: ReactNode }) {
  const { icon: Icon, tone, word } = resultOf(call);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="flex min-h-7 w-full items-center gap-x-2 rounded-md px-1.5 py-1 text-left text-xs hover:bg-fill max-md:flex-wrap"
      >
        <Icon className={clsx("size-3.5", TONE_TEXT[tone])} />
        <span className="max-w-2/5 shrink-0 truncate font-medium">{call.tool}</span>
        <span className="flex-1 truncate font-mono text-soft">{summaryInWords(call.summary)}</span>
        <span className={tone === "red" ? "text-red" : "sr-only"}>{word}</span>
        <Consent call={call} />
        {children}
      </button>
      {open && <CallDetail run={run} id={call.call_id} />}
    </>
  );
}

export function SourceAgent({ call }: { call: CallRow }) {
  return call.source_agent && <span className="max-w-40 truncate text-muted @max-lg:hidden">{call.source_agent}</span>;
}

function CallDetail({ run, id }: { run: string; id: string }) {
  const project = useProject();
  const query = useResource(resources.call(run, id));
  const call = query.data;
  if (!call) return <Pending query={query} />;
  const href = (field: string) => apiUrl(project, `${runPath(run)}/calls/${encodeURIComponent(id)}/${field}`);
  const held =
    call.would_be ?? (call.reason && call.reason !== "routine" ? { reason: call.reason, why: call.review?.why } : null);
  const why =
    held && (/^(high_risk|unknown)$/.test(held.reason) && held.why ? held.why : ROUTE_REASON_TEXT[held.reason]);
  return (
    <div className="mt-1 mb-2 ml-3 grid grid-cols-1 gap-1.5 border-l pr-1.5 pl-4">
      <ArgumentsExcerpt value={call.args} href={href("args")} />
      {call.edited_args.text && (
        <>
          <p className="caption">A person changed the arguments to</p>
          <ArgumentsExcerpt value={call.edited_args} href={href("edited_args")} />
        </>
      )}
      {(["error", "output"] as const).map(
        (field) => call[field].text && <AgentText key={field} value={call[field]} href={href(field)} as="output" />,
      )}
      {call.review?.decision?.note && (
        <PlainText text={`${call.review.decision.decided_by.name}: ${call.review.decision.note}`} className="text-sm" />
      )}
      <div className="flex items-center">
        <p className="mr-auto text-muted text-xs wrap-anywhere">
          {[
            call.allowed_by_rule ? "Allowed by a rule of this project" : CLASS_TEXT[call.class],
            why,
            call.reason === "pilot" && call.would_be && ROUTE_REASON_TEXT.pilot,
            call.reason === "offline" && call.would_be && ROUTE_REASON_TEXT.offline,
            resultOf(call).word,
          ]
            .filter(Boolean)
            .join(" · ")}
          {call.passed_at && (
            <>
              {" · Passed at "}
              <Clock at={call.passed_at} seconds />
            </>
          )}
          {call.review && (
            <Link
              href={paths.reviewInQueue(project, call.review.id)}
              prefetch={false}
              className="link ml-2 inline-block py-1 text-ink"
            >
              Open the review
            </Link>
          )}
        </p>
        <EraseButton run={run} target={{ call_id: id }} what="this call" />
        <CopyButton
          text={location.origin + paths.call(project, run, id)}
          label="Copy a link to this call"
          icon={<Link2 />}
        />
      </div>
    </div>
  );
}
