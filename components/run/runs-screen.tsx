"use client";

import { Flag, OctagonAlert, Route, SearchX } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { SearchBox } from "@/components/shell/search-box";
import { Ago } from "@/components/text/time";
import { Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Pending, ShowMore } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useProject } from "@/lib/client/viewer";
import type { Run } from "@/lib/contract/runs";
import { plural } from "@/lib/text/plain";
import { RUN_STATUS_TEXT } from "@/lib/wording/labels";
import { BrakeButton } from "./brake";
import { RunStatus } from "./run-status";

export function RunsScreen() {
  const params = useSearchParams();
  const [status, q] = [params.get("status") ?? "", params.get("q") ?? ""];
  const { query, items } = usePages(resources.runs({ status, q }), { keepPrevious: true });

  const tools = (
    <div className="flex gap-1.5 max-md:w-full">
      <SearchBox label="Search runs" className="flex-1 md:w-64" value={q} onSettle={(q) => setParams({ q })} />
      <Select
        aria-label="Status"
        none="Any status"
        value={status}
        options={RUN_STATUS_TEXT}
        onChange={(status) => setParams({ status })}
      />
      <BrakeButton />
    </div>
  );
  return (
    <Page title="Runs" tools={tools}>
      {!items && <Pending query={query} />}
      {items?.length === 0 &&
        (status || q ? (
          <Empty icon={SearchX} title="No runs match" />
        ) : (
          <Empty icon={Route} title="No runs yet">
            <p>
              A run appears when an agent first reports. Past work can be brought in with{" "}
              <code className="whitespace-nowrap font-mono text-xs">holdpoint import</code>.
            </p>
          </Empty>
        ))}
      <ul className="empty:hidden">
        {items?.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ul>
      <ShowMore query={query} />
    </Page>
  );
}

function RunRow({ run }: { run: Run }) {
  const project = useProject();
  return (
    <li className="border-b">
      <Link
        href={paths.run(project, run.id)}
        prefetch={false}
        className="flex h-14 items-center gap-4 px-4 text-muted text-xs -outline-offset-2! hover:bg-panel md:px-6"
      >
        <span className="grid min-w-0 flex-1 grid-cols-1 gap-1">
          <span className="truncate font-medium text-ink text-sm">{run.title}</span>
          <span className="truncate">
            {run.agent} · {plural(run.step_count, "step")}
            {run.title !== run.id && <span className="max-md:hidden"> · {run.id}</span>}
          </span>
        </span>
        <span className={run.unpermitted_count > 0 ? "shrink-0" : "w-24 max-md:hidden"}>
          {run.unpermitted_count > 0 && (
            <Status tone="red" icon={OctagonAlert}>
              <span className="max-md:sr-only">Ran without permission</span>
            </Status>
          )}
          {run.flagged_count > 0 && run.unpermitted_count === 0 && (
            <Status tone="violet" icon={Flag}>
              {run.flagged_count} flagged
            </Status>
          )}
        </span>
        <span className="flex flex-col items-end gap-1.5 md:w-52 md:flex-row md:items-center md:justify-between">
          <RunStatus run={run} />
          <Ago at={run.created_at} />
        </span>
      </Link>
    </li>
  );
}
