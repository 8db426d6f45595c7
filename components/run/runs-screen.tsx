"use client";

import { Route, SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { ConnectLink } from "@/components/agents/connect-link";
import { SearchBox } from "@/components/shell/search-box";
import { Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Pending, ShowMore } from "@/components/ui/states";
import { usePages, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import type { RunCondition } from "@/lib/contract/runs";
import { RUN_STATUS_TEXT } from "@/lib/wording/labels";
import { BrakeButton } from "./brake";
import { FleetList } from "./fleet-list";

const RUN_CONDITION_TEXT: Record<RunCondition, string> = {
  waiting: "Needs a person",
  flagged: "Flagged",
  paused: "Paused",
  imported: "Imported",
};

function KeyFilter({ id }: { id: string }) {
  const name = useResource(resources.overview()).data?.keys.find((key) => key.id === id)?.name;
  return (
    <p className="flex shrink-0 items-center gap-2 border-b px-4 text-sm text-soft md:px-6">
      <span className="truncate">Only the runs of {name ? `the key ${name}` : "one key"}.</span>
      <button type="button" className="link shrink-0 py-2" onClick={() => setParams({ key: null })}>
        Show all
      </button>
    </p>
  );
}

export function RunsScreen() {
  const params = useSearchParams();
  const [status, is, q = "", key] = ["status", "is", "q", "key"].map((name) => params.get(name) ?? "");
  const { query, items } = usePages(resources.fleet({ status, is, q, key }), { keepPrevious: true });

  const tools = (
    <div className="flex gap-1.5 max-md:w-full">
      <SearchBox label="Search runs" className="flex-1 md:w-64" value={q} onSettle={(q) => setParams({ q })} />
      <Select
        aria-label="Status"
        className="max-md:w-32"
        none="Any status"
        value={is || status}
        options={{ ...RUN_CONDITION_TEXT, ...RUN_STATUS_TEXT }}
        onChange={(chosen) =>
          setParams({ status: null, is: null, [chosen in RUN_CONDITION_TEXT ? "is" : "status"]: chosen })
        }
      />
      <BrakeButton />
    </div>
  );
  return (
    <Page title="Runs" tools={tools}>
      {key && <KeyFilter id={key} />}
      {!items && <Pending query={query} />}
      {items?.length === 0 &&
        (status || is || q || key ? (
          <Empty icon={SearchX} title="No runs match" />
        ) : (
          <Empty icon={Route} title="No runs yet">
            <p>
              A run appears when an agent first reports. Past work can be brought in with{" "}
              <code className="whitespace-nowrap font-mono text-xs">holdpoint import</code>.
            </p>
            <ConnectLink />
          </Empty>
        ))}
      {items && items.length > 0 && <FleetList runs={items} />}
      <ShowMore query={query} />
    </Page>
  );
}
