"use client";

import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { SearchBox } from "@/components/shell/search-box";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import { Tabs } from "@/components/ui/tabs";
import { useResource } from "@/lib/client/api";
import { useHotkeys } from "@/lib/client/hotkeys";
import type { QueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { KIND_TEXT, RISK_TEXT } from "@/lib/wording/labels";
import { FigureFilter } from "./figure-filter";

type Props = { filter: QueueFilter; arrivals: number; moreArrivals: boolean; onShowArrivals(): void };

/** A new filter makes a new list, whose first row is then selected. */
const setFilter = (changes: Record<string, string | null>) => setParams({ ...changes, review: null });

type Tab = "me" | "waiting" | "decided" | "all";

function tabOf(filter: QueueFilter): Tab {
  if (filter.status === "pending") return filter.for ? "me" : "waiting";
  return filter.status ? "decided" : "all";
}

const withCount = (label: string, count: number) => (
  <>
    {label}
    {count > 0 && <span className="text-muted">{count}</span>}
  </>
);

export function QueueToolbar({ filter, arrivals, moreArrivals, onShowArrivals }: Props) {
  const overview = useResource(resources.overview()).data;
  useHotkeys({ ".": arrivals > 0 ? onShowArrivals : undefined });

  const agents = [...new Set([...(overview?.agents ?? []), ...(filter.agent ? [filter.agent] : [])])];
  const { waiting = 0, waiting_for_me = 0 } = overview ?? {};
  // Where For me would be the whole queue, one tab stands for both.
  const differs = waiting_for_me !== waiting;
  const waitingTabs: [Tab, ReactNode][] = differs
    ? [
        ["me", withCount("For me", waiting_for_me)],
        ["waiting", withCount("Waiting", waiting)],
      ]
    : [[filter.status === "pending" ? tabOf(filter) : "me", withCount("Waiting", waiting)]];
  return (
    <div className="shrink-0 border-b">
      <div className="flex min-h-12 items-center border-b px-3">
        <Tabs
          options={[...waitingTabs, ["decided", "Decided"], ["all", "All"]]}
          value={tabOf(filter)}
          onChange={(tab) => setFilter({ tab: tab === "me" ? null : tab })}
        />
      </div>
      <div className="grid grid-cols-3 gap-1.5 p-3">
        <div className="col-span-3 flex">
          <SearchBox
            label="Search reviews"
            className="flex-1"
            value={filter.q ?? ""}
            onSettle={(q) => setFilter({ q })}
          />
          <div aria-live="polite" className="not-empty:ml-1.5">
            {arrivals > 0 && (
              <Button size="field" onClick={onShowArrivals} className="border-[transparent]! bg-amber-tint! text-amber">
                <ArrowUp className="size-3.5" />
                {arrivals}
                {moreArrivals && "+"} new <Kbd>.</Kbd>
              </Button>
            )}
          </div>
        </div>
        <Select
          aria-label="Kind"
          none="Any kind"
          value={filter.kind}
          options={REVIEW_KINDS.map((kind) => [kind, KIND_TEXT[kind]])}
          onChange={(kind) => setFilter({ kind })}
        />
        <Select
          aria-label="Agent"
          none="Any agent"
          value={filter.agent}
          options={agents.map((agent) => [agent, agent])}
          onChange={(agent) => setFilter({ agent })}
        />
        <Select
          aria-label="Risk"
          none="Any risk"
          value={filter.risk}
          options={RISK_TEXT}
          onChange={(risk) => setFilter({ risk })}
        />
        <FigureFilter filter={filter} onChange={setFilter} />
      </div>
    </div>
  );
}
