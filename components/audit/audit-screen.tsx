"use client";

import { Download, ScrollText } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { SearchBox } from "@/components/shell/search-box";
import { AgentText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Button, buttonClass } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Input, Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Pending, ShowMore } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { usePages, useResource } from "@/lib/client/api";
import { apiUrl, resources } from "@/lib/client/resources";
import { setParams, useSettledText } from "@/lib/client/url-state";
import { useProject } from "@/lib/client/viewer";
import type { AuditEvent } from "@/lib/contract/audit";
import { wholeOf } from "@/lib/contract/excerpt";
import { describeEvent, TOPIC_TEXT } from "./describe-event";

/** A day in the reader's own zone. */
function boundsOf(day: string) {
  const start = new Date(`${day}T00:00`);
  if (Number.isNaN(start.getTime())) return {};
  return {
    since: start.toISOString(),
    until: new Date(start.getFullYear(), start.getMonth(), start.getDate() + 1).toISOString(),
  };
}

export function AuditScreen() {
  const params = useSearchParams();
  const [q = "", topic = "", actor = "", run = "", day = ""] = ["q", "topic", "actor", "run", "day"].map(
    (name) => params.get(name) ?? "",
  );
  const filter = { q, topic, actor, run, ...boundsOf(day) };
  const [actorText, setActorText] = useSettledText(actor, (actor) => setParams({ actor }));
  const [runText, setRunText] = useSettledText(run, (run) => setParams({ run }));
  const [exporting, setExporting] = useState(false);
  const { query, items } = usePages(resources.audit(filter), { keepPrevious: true });
  const tools = (
    <Button onClick={() => setExporting(true)}>
      <Download className="size-3.5" />
      Export
    </Button>
  );
  return (
    <Page title="Audit" tools={tools}>
      <div className="grid shrink-0 grid-cols-2 gap-1.5 border-b px-4 py-3 md:grid-cols-[minmax(0,18rem)_repeat(4,minmax(0,12rem))] md:px-6">
        <SearchBox
          label="Command or title"
          placeholder="Command or title"
          className="max-md:col-span-2"
          value={q}
          onSettle={(q) => setParams({ q })}
        />
        <Select
          aria-label="Topic"
          none="People and grants"
          value={topic}
          options={TOPIC_TEXT}
          onChange={(topic) => setParams({ topic })}
        />
        <Input
          aria-label="Who"
          placeholder="Who"
          maxLength={200}
          value={actorText}
          onChange={(event) => setActorText(event.target.value)}
        />
        <Input
          aria-label="Run id"
          placeholder="Run id"
          value={runText}
          onChange={(event) => setRunText(event.target.value)}
        />
        <Input
          aria-label="Day"
          type="date"
          defaultValue={day}
          onChange={(event) => setParams({ day: event.target.value })}
        />
      </div>
      {!items && <Pending query={query} />}
      {items?.length === 0 && <Empty icon={ScrollText} title="No events match" />}
      <ul aria-label="Events" className="empty:hidden">
        {items?.map((event) => (
          <EventRow key={event.id} event={event} />
        ))}
      </ul>
      <ShowMore query={query} />
      {exporting && <ExportDialog filter={filter} onClose={() => setExporting(false)} />}
    </Page>
  );
}

function EventRow({ event }: { event: AuditEvent }) {
  const project = useProject();
  const { at, actor, run_id, review_id, review_title, data } = event;
  return (
    <li className="border-b">
      <details>
        <summary className="flex min-h-10 flex-wrap items-center gap-x-4 px-4 py-2 text-sm -outline-offset-2! hover:bg-panel md:px-6">
          <span className="text-muted text-xs md:w-28">
            <Clock at={at} seconds />
          </span>
          <span className="truncate font-medium md:w-40">{actor.name}</span>
          <span className="min-w-0 flex-1 truncate max-md:basis-full">
            {describeEvent(event)}
            {review_title && (
              <bdi className="truncate font-mono text-soft text-xs max-md:block md:ml-3">{review_title}</bdi>
            )}
          </span>
          <span className="max-w-48 truncate font-mono text-muted text-xs max-md:hidden">{run_id}</span>
        </summary>
        <div className="grid grid-cols-1 gap-2 px-4 pb-3 md:px-6">
          <AgentText value={wholeOf({ ...(review_title && { review: review_title }), actor, ...data })} />
          <p className="flex gap-4 text-sm empty:hidden">
            {review_id && (
              <Link href={paths.reviewInQueue(project, review_id)} prefetch={false} className="link py-1">
                Open the review
              </Link>
            )}
            {run_id && (
              <Link href={paths.run(project, run_id)} prefetch={false} className="link py-1">
                Open the run
              </Link>
            )}
          </p>
        </div>
      </details>
    </li>
  );
}

function ExportDialog({ filter, onClose }: { filter: Record<string, string | undefined>; onClose(): void }) {
  const project = useProject();
  const key = useResource(resources.auditKey());
  return (
    <Dialog title="Export the audit log" onClose={onClose}>
      <div className="flex flex-wrap gap-2">
        <a download href={apiUrl(project, "/audit/export.jsonl")} className={buttonClass({ size: "large" })}>
          The whole signed log, as JSON Lines
        </a>
        <a download href={apiUrl(project, "/audit/export.csv", filter)} className={buttonClass({ size: "large" })}>
          This view, as CSV
        </a>
      </div>
      <p className="text-soft">
        Keep this command somewhere else. It checks a signed log without trusting this server.
      </p>
      {key.data ? (
        <CopyBlock text={`holdpoint audit verify ${project}-audit.jsonl --public-key ${key.data.public_key}`} />
      ) : (
        <Pending query={key} />
      )}
    </Dialog>
  );
}
